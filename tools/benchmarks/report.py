"""The results as Markdown. Goals are judged here, and a missed one fails nothing."""

from tools.benchmarks.measure import QUICK_S, QUICK_WITHOUT_GOALS_S
from tools.benchmarks.row import LABELS, PEERS

METHOD = """\
Each figure is a whole command: its wall time, and every request that it sent, logins included. Each run has a fresh
project, whose end state is checked through the API. A contender that needs at most {quick} s for a row ({quicker} s
where the row has no goal for time) runs {runs} time(s), and the median is shown. Ratio is the time over that of
`ours`. All keep their default forks and parallelism.

The sandbox shares the machine, and its storage is instant unless a row says otherwise. `volume_device_info`,
`volume_mount` and `volume_freeze` run in a guest, and `make bench-guest` times them.
"""
# These get a column in a row that has a goal for them.
EXTRA_COLUMNS = {
    "late_s": "Late by, s",
    "outage_s": "Outage, s",
    "peak_mb": "Peak MB",
    "result_characters": "Result, characters",
}
FORMATS = {"seconds": ".2f", "late_s": ".2f", "outage_s": ".2f"}


def heading(setting, runs):
    facts = "".join(f"- {name}: {value}\n" for name, value in setting.items())
    return f"# Benchmark\n\n{facts}\n{METHOD.format(quick=QUICK_S, quicker=QUICK_WITHOUT_GOALS_S, runs=runs)}"


def section(row, outcomes):
    extras = [figure for figure in EXTRA_COLUMNS if any(goal.figure == figure for goal in row.goals)]
    headings = ["Step", "Contender", "Runs", "Seconds", "Requests", "Ratio", *map(EXTRA_COLUMNS.get, extras)]
    lines = [f"## `{row.name}`: {row.title}", "", *_table(headings, _figure_lines(row, outcomes, extras))]
    if goals := [*(_judge(goal, outcomes) for goal in row.goals), *_request_goals(row, outcomes)]:
        lines += ["", *_table(["Step", "Contender", "Goal", "Measured", "Met"], goals)]
    notes = [row.note] if row.note else []
    for name, outcome in outcomes.items():
        notes += [f"`{name}` failed: {outcome.failure.splitlines()[0]}."] if outcome.failure else []
        notes += [f"`{name}` was skipped: {outcome.skipped}."] if outcome.skipped else []
    return "\n".join([*lines, *(f"\n{note}" for note in notes), ""])


def _figure_lines(row, outcomes, extras):
    for step in (step.name for step in row.steps):
        ours = _median(outcomes, "ours", step, "seconds")
        for name, outcome in outcomes.items():
            start = [step, f"`{name}`: {LABELS[name]}"]
            if step not in outcome.runs:
                yield [*start, "", "skipped" if outcome.skipped else "failed", "", "", *[""] * len(extras)]
                continue
            seconds, requests, *more = (_shown(outcome.median(step, f), f) for f in ("seconds", "requests", *extras))
            ratio = f"{outcome.median(step, 'seconds') / ours:.2f}" if ours else ""
            yield [*start, len(outcome.runs[step]), seconds, requests, ratio, *more]


def _judge(goal, outcomes):
    start = [goal.step, f"`{goal.contender}`", goal.text]
    value = _median(outcomes, goal.contender, goal.step, goal.figure)
    unit = _median(outcomes, goal.rival, goal.step, goal.figure) if goal.rival else 1
    if value is None or unit is None:
        return [*start, "", "not measured"]
    measured = _shown(value, goal.figure)
    if goal.rival:
        measured = f"{unit / value if goal.limit < 1 else value / unit:.2f}x"
    return [*start, measured, _verdict(value <= goal.limit * unit)]


def _request_goals(row, outcomes):
    for step in (step.name for step in row.steps):
        ours = _median(outcomes, "ours", step, "requests")
        peers = [count for peer in PEERS if (count := _median(outcomes, peer, step, "requests"))]
        if ours and peers:
            measured = f"{ours:,.0f} to {min(peers):,.0f}"
            yield [step, "`ours`", "fewer requests than any peer", measured, _verdict(ours < min(peers))]


def _median(outcomes, contender, step, figure):
    return outcomes[contender].median(step, figure) if contender in outcomes else None


def _shown(value, figure):
    return "" if value is None else format(value, FORMATS.get(figure, ",.0f"))


def _verdict(is_met):
    return "yes" if is_met else "**no**"


def _table(headings, lines):
    return [f"| {' | '.join(map(str, cells))} |" for cells in (headings, ["---"] * len(headings), *lines)]
