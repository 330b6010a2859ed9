"""Runs one contender through one row, and keeps the figures of the steps that it really did."""

import statistics
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from tools.benchmarks.trial import Failed, Skipped, Trial
from tools.sandbox import ApiError

# A contender whose commands take longer than this, all told, runs once.
QUICK_S = 15
QUICK_WITHOUT_GOALS_S = 5


@dataclass
class Outcome:
    runs: dict[str, list[dict]] = field(default_factory=dict)
    """By step, each run's figures. A step that failed in any run has none, and nor have those after it."""
    failure: str | None = None
    skipped: str | None = None

    def median(self, step, figure):
        values = [run[figure] for run in self.runs.get(step, ()) if figure in run]
        return statistics.median(values) if values else None


def compete(sandbox, row, contender, most_runs):
    outcome, quick_s = Outcome(), QUICK_S if row.goals else QUICK_WITHOUT_GOALS_S
    for _run in range(most_runs):
        done = []
        try:
            for step, figures in _take_steps(sandbox, row, contender):
                outcome.runs.setdefault(step, []).append(figures)
                done.append(step)
        except Skipped as reason:
            return Outcome(skipped=str(reason))
        except (Failed, ApiError, TimeoutError) as reason:
            failure = (
                str(reason) if isinstance(reason, Failed) else f"arranging or checking its project failed\n{reason}"
            )
            return Outcome({step: outcome.runs[step] for step in done}, failure=failure)
        if sum(runs[0]["seconds"] for runs in outcome.runs.values()) > quick_s:
            break
    return outcome


def _take_steps(sandbox, row, contender):
    with sandbox.project() as project, tempfile.TemporaryDirectory(prefix="stowage-bench-") as directory:
        trial = Trial(project, Path(directory), contender)
        row.arrange(trial)
        for step, command in zip(row.steps, row.contenders[contender](trial), strict=True):
            step.prepare(trial)
            figures = trial.run(command)
            yield step.name, figures | (step.check(trial) or {})
