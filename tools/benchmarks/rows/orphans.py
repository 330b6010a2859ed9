"""Reporting orphans and deleting them. No peer does either."""

import json
from functools import partial

from tools.benchmarks import states
from tools.benchmarks.row import Goal, Row, Step, within
from tools.benchmarks.tasks import OURS, listed

REPORT_GOALS = [
    within("listing", 1.3, "report"),
    Goal("report", "at most 300 MB", 300, "peak_mb"),
    Goal("report", "a result within AWX's 700,000 characters", 700_000, "result_characters"),
]


def report(name, count, goals=()):
    def check(trial):
        if trial.contender == "listing":
            return states.expect("the number of volumes", trial.output.strip(), str(count))
        states.expect("the number of orphans", trial.result["summary"]["orphans"]["count"], count)
        return {"result_characters": len(json.dumps(trial.result))}

    return Row(
        name,
        f"`volume_orphan_info` on {count:,} volumes, all orphans",
        [Step("report", check)],
        {
            "ours": lambda trial: [trial.playbook(listed("volume_orphan_info"))],
            "listing": lambda trial: [trial.bare("list")],
        },
        lambda trial: trial.project.bulk_volumes(count),
        list(goals),
        "The bare listing is a script without Ansible or the SDK. Peak memory is that of the largest process."
        if goals
        else "",
    )


def sweep(name, count):
    options = {"whole_project": True, "kinds": ["unattached"], "grace": "0s", "max_count": count}
    role = {"role": f"{OURS}.cleanup"} | {f"stowage_cleanup_{option}": value for option, value in options.items()}

    def leak(trial):
        trial.project.bulk_volumes(count)

    check = partial(states.expect_available, names=[])
    return Row(
        name,
        f"{count} orphans deleted by `volume_cleanup`, and as many by the role `cleanup`",
        [Step("module", check, leak), Step("role", check, leak)],
        {"ours": lambda trial: [trial.playbook(listed("volume_cleanup", **options)), trial.playbook(roles=[role])]},
    )
