"""A schedule is plain data: how the cloud starts, what each rival runs, and what goes wrong."""

import math
from dataclasses import dataclass, field

from ansible_collections.stowage.openstack.plugins.module_utils._cloud.microversions import Version
from tests.simulation.model.cloud import NEWEST_NOVA
from tests.simulation.wire import Fault

PATIENT = 600
"""A timeout that outlasts every passing fault of a schedule."""
HOUR = 3600
DAY = 24 * HOUR
KINDS = {"volume": "volume", "volume_snapshot": "snapshot", "volume_backup": "backup", "server_boot": "server"}
"""The modules that make something by name, and what each makes."""


@dataclass(frozen=True)
class Outage:
    after_requests: int
    fault: Fault
    seconds: float = math.inf


@dataclass(frozen=True)
class Call:
    """One task. Its items are pairs of a server and a volume for `server_volume`, and otherwise names."""

    module: str
    items: tuple
    state: str = "present"
    options: dict = field(default_factory=dict)
    timeout: int = PATIENT
    concurrency: int = 20
    is_list: bool = False
    latency: float = 0.1
    faults: dict = field(default_factory=dict)
    """By keys such as ("create", 0), for the task's first create. ("reread", 0) is the first read after that."""
    outage: Outage | None = None

    @property
    def kind(self):
        return KINDS.get(self.module)

    @property
    def is_cut_short(self):
        return self.timeout < PATIENT or self.outage is not None


@dataclass(frozen=True)
class Rival:
    """Runs its calls in order. One that is killed, or runs out of time, is run again after `pause`, if there is one."""

    start: float
    calls: tuple
    pause: float | None = 1


@dataclass(frozen=True)
class Person:
    """Someone who uses the cloud without this collection. A step is the name of a method of `Hands`, and arguments."""

    start: float
    steps: tuple


@dataclass(frozen=True)
class Found:
    """Something that is there at the start. Snapshots and backups are of the volume `of`, or of the first."""

    kind: str
    name: str
    status: str = "available"
    metadata: dict = field(default_factory=dict)
    fields: dict = field(default_factory=dict)
    """More arguments for the model's `add`, such as `age` in seconds."""
    of: str | None = None


@dataclass(frozen=True)
class Schedule:
    seed: int
    rivals: tuple
    people: tuple = ()
    found: tuple = ()
    attached: tuple = ()
    """Pairs of the names of a server and a volume."""
    quota: float = math.inf
    seconds: dict = field(default_factory=dict)
    failures: tuple = ()
    habits: tuple = ()
    nova: Version = NEWEST_NOVA
    skew: float = 0

    @property
    def calls(self):
        return [call for rival in self.rivals for call in rival.calls]
