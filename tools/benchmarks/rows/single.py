"""One volume at a time: what a command costs, and how soon it notices that the cloud has finished."""

import time
from datetime import datetime, timezone
from functools import partial

from tools.benchmarks import states
from tools.benchmarks.row import Goal, Row, Step, faster_than, within
from tools.benchmarks.tasks import OURS, PEER


def _create(trial, collection, name):
    return trial.ad_hoc(f"{collection}.volume", f"name={name} size=1")


def ad_hoc(name):
    def check(trial):
        states.expect_available(trial, [] if trial.contender == "startup" else ["data"])

    contenders = {
        "ours": lambda trial: [_create(trial, OURS, "data")],
        "loop": lambda trial: [_create(trial, PEER, "data")],
        "startup": lambda trial: [trial.ad_hoc("ansible.builtin.ping")],
    }
    goals = [within("startup", 2, "create"), faster_than("loop", 2, "create")]
    return Row(name, "One ad hoc create", [Step("create", check)], contenders, goals=goals)


def lateness(name, waits):
    names = states.volume_names(len(waits))
    late_s = {}  # by volume id

    def watch(reply):
        for volume in reply.get("volumes") or [reply.get("volume", {})]:
            if volume.get("status") == "available":
                finished = datetime.fromisoformat(volume["updated_at"]).replace(tzinfo=timezone.utc)
                late_s.setdefault(volume["id"], time.time() - finished.timestamp())

    def check(trial, made):
        states.expect_available(trial, made)
        (volume,) = trial.project.volumes(made[-1])
        states.expect("whether it saw the volume available", volume["id"] in late_s, True)
        return {"late_s": late_s[volume["id"]]}

    def slow_down(trial, seconds):
        trial.project.knobs(create_s=seconds)

    def creates(trial, collection):
        return [_create(trial, collection, volume) for volume in names]

    steps = [
        Step(f"{wait} s create", partial(check, made=names[: number + 1]), partial(slow_down, seconds=wait))
        for number, wait in enumerate(waits)
    ]
    limits = [max(0.5, 0.15 * wait) for wait in waits]
    return Row(
        name,
        "Noticing that a wait is over",
        steps,
        {"ours": partial(creates, collection=OURS), "loop": partial(creates, collection=PEER)},
        lambda trial: trial.project.inject(method="GET", path="/volumes", edit_reply=watch),
        [Goal(s.name, f"at most {limit:.2f} s late", limit, "late_s") for s, limit in zip(steps, limits, strict=True)],
        "Lateness runs from the volume's `updated_at` to the first reply that shows it as available. It depends on "
        "where in a tool's beat the wait ends, so each figure is a sample and not a bound.",
    )
