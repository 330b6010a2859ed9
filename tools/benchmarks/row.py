"""What a row of the benchmark is: some steps, the contenders that take them, and the goals."""

from collections.abc import Callable
from dataclasses import dataclass, field

LABELS = {
    "ours": "stowage.openstack",
    "prefix": "stowage.openstack, the peer's loop with the prefix changed",
    "looped": "stowage.openstack, as a loop",
    "lists": "stowage.openstack, the same work as list tasks",
    "loop": "openstack.cloud",
    "async": "openstack.cloud with `async`",
    "opentofu": "OpenTofu",
    "threads": "Bare threads",
    "listing": "Bare listing",
    "startup": "Ansible's own start-up (`ping`)",
}
PEERS = ("loop", "async", "opentofu")


def _nothing(trial):
    return None


@dataclass
class Step:
    name: str
    check: Callable
    """Takes the trial, and raises Failed unless the work is done. It may return more figures, by name."""
    prepare: Callable = _nothing


@dataclass
class Goal:
    """A contender's `figure` in a step is at most `limit` or, with a `rival`, `limit` times the rival's."""

    step: str
    text: str
    limit: float
    figure: str = "seconds"
    rival: str | None = None
    contender: str = "ours"


def faster_than(rival, times, step, contender="ours"):
    return Goal(step, f"{times}x as fast as `{rival}`", 1 / times, rival=rival, contender=contender)


def within(rival, times, step):
    return Goal(step, f"at most {times}x the time of `{rival}`", times, rival=rival)


@dataclass
class Row:
    name: str
    title: str
    steps: list[Step]
    contenders: dict[str, Callable]
    """By a name in LABELS, a function from the trial to one command for each step."""
    arrange: Callable = _nothing
    goals: list[Goal] = field(default_factory=list)
    note: str = ""

    def without(self, *names):
        self.contenders = {name: commands for name, commands in self.contenders.items() if name not in names}
        return self
