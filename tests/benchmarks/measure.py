"""Runs one contender through one row, and keeps the figures of the steps that it really did."""

import statistics
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from tests.benchmarks.trial import Failed, Skipped, Trial

QUICK_S = 15  # a contender whose commands take longer, all told, runs once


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
    outcome = Outcome()
    for _run in range(most_runs):
        done = []
        try:
            for step, figures in _take_steps(sandbox, row, contender):
                outcome.runs.setdefault(step, []).append(figures)
                done.append(step)
        except Skipped as reason:
            return Outcome(skipped=str(reason))
        except Failed as reason:
            return Outcome({step: outcome.runs[step] for step in done}, failure=str(reason))
        if sum(runs[0]["seconds"] for runs in outcome.runs.values()) > QUICK_S:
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
