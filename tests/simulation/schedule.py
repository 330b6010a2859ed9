"""A schedule is plain data: how the cloud starts, what each rival runs, and what goes wrong. A seed draws one."""

import math
from dataclasses import dataclass, field
from random import Random

from ansible_collections.stowage.openstack.plugins.module_utils._operations.lease import LEASE
from tests.simulation.wire import Fault

PATIENT = 600
"""The default timeout, which outlasts every passing fault of a schedule."""
# The documented assumption is that a commit or rename lands within half a lease of its listing.
# It is sent within the first quarter.
_LATEST_WRITE = LEASE / 4 - 0.01
# Fewer than the engine's attempts at one request.
_MOST_FAULTS = 5
_FAMILIES = {
    "naming": 50,
    "attaching": 35,
    "provisioning": 5,
    "moving": 3,
    "latecomer": 3,
    "old_listing": 2,
    "overtaken": 2,
}


@dataclass(frozen=True)
class Outage:
    after_requests: int
    fault: Fault


@dataclass(frozen=True)
class Call:
    """One task. Its items are names for `volume`, and pairs of server and volume for `server_volume`."""

    module: str
    items: tuple
    state: str = "present"
    timeout: int = PATIENT
    concurrency: int = 20
    is_list: bool = False
    latency: float = 0.1
    faults: dict = field(default_factory=dict)
    """By keys such as ("create", 0), for the task's first create."""
    outage: Outage | None = None


@dataclass(frozen=True)
class Rival:
    """Runs its calls in order. One that is killed, or runs out of time, is run again after `pause`."""

    start: float
    calls: tuple
    pause: float = 1


@dataclass(frozen=True)
class Schedule:
    seed: int
    rivals: tuple
    volumes: tuple = ()
    """Pairs of a name and "available", "creating" or "claim"."""
    servers: tuple = ()
    """Pairs of a name and a status."""
    attached: tuple = ()
    is_multiattach: bool = False
    quota: float = math.inf
    seconds: dict = field(default_factory=dict)
    failures: tuple = ()

    @property
    def calls(self):
        return [call for rival in self.rivals for call in rival.calls]


def draw(seed, family=None):
    dice = _Dice(seed)
    drawn = dice.weighted(_FAMILIES)
    return getattr(dice, family or drawn)(seed)


class _Dice(Random):
    def weighted(self, weights):
        return self.choices(list(weights), list(weights.values()))[0]

    def chance(self, probability):
        return self.random() < probability

    def naming(self, seed):
        """Rivals create, and perhaps delete, the same names."""
        names = self.weighted({"a": 40, "ab": 4, "abcde": 0.5})
        deleting = self.weighted({0: 7, 0.4: 3})
        rivals = [
            self.rival(self.call("volume", self.some(names), "absent" if self.chance(deleting) else "present"))
            for _ in range(self.weighted({1: 2, 2: 6, 3: 3, 4: 0.5}))
        ]
        found = self.weighted({(): 30, ("available",): 1 + 40 * deleting, ("claim",): 0.5, ("claim", "claim"): 0.5})
        return Schedule(
            seed,
            tuple(rivals),
            volumes=tuple(("a", state) for state in found),
            quota=max(len(found), self.weighted({math.inf: 8, 1: 1, 2: 0.5})) if names == "a" else math.inf,
            **self.backend("create", "delete"),
        )

    # Blind chance seldom lines up the stalls that the lease is there for, so the next three aim at them.

    def latecomer(self, seed):
        """One run stalls, a second waits out its claim, and a third run's create lands as that lease ends."""
        stalls = {("create", 0): Fault(after=self.uniform(20, 55)), ("read", 1): Fault(lands=self.uniform(10, 55))}
        late = Fault(lands=LEASE + self.uniform(0, 20), heard=self.choice(("kill", "reply")))
        rivals = (
            self.contender(0, {("create", 0): late}),
            self.contender(0.3, stalls),
            self.contender(self.uniform(1, 3)),
        )
        return Schedule(seed, rivals, **self.backend("create", "delete"))

    def old_listing(self, seed):
        """One run hears that it is alone when that has long ceased to be true."""
        rivals = (
            self.contender(0, {("read", 1): Fault(after=self.uniform(LEASE / 8, LEASE))}),
            self.contender(0, {("create", 0): Fault(lands=self.uniform(0.3, 2)), ("commit", 0): Fault()}),
        )
        return Schedule(seed, rivals, **self.backend("create", "delete"))

    def overtaken(self, seed):
        """A loser stalls, while the winner is deleted and a newcomer wants the name."""
        stalls = {("read", 2): Fault(after=self.uniform(LEASE / 2, LEASE)), ("delete", 0): self.slow_write()}
        rivals = (
            self.contender(0, {("create", 0): Fault(lands=self.uniform(3, 6))} | stalls),
            self.contender(0, {("commit", 0): Fault()}),
            self.contender(self.uniform(1, 4), {("delete", 0): Fault(lands=self.uniform(0, 8))}, "absent"),
            self.contender(self.uniform(5, 15), {("commit", 0): Fault()}),
        )
        return Schedule(seed, rivals, **self.backend("create", "delete"))

    def contender(self, start, faults=(), state="present"):
        slow_writes = {("commit", 0): self.slow_write(), ("rename", 0): self.slow_write()}
        return Rival(start, (Call("volume", ("a",), state, faults=slow_writes | dict(faults)),))

    def slow_write(self):
        return Fault(lands=self.uniform(0, _LATEST_WRITE))

    def attaching(self, seed):
        """Rivals attach and detach the same volumes."""
        is_multiattach = self.chance(0.65)
        servers = "xyz" if is_multiattach else self.weighted({"x": 3, "xy": 1})
        volumes = self.weighted({"a": 4, "ab": 1})
        attaching = self.weighted({1: 5, 0: 3, 0.5: 2})
        holders = {volume: servers if is_multiattach else self.choice(servers) for volume in volumes}
        attached = [(server, volume) for volume in volumes for server in holders[volume] if not self.chance(attaching)]

        def call():
            pairs = [(server, volume) for volume in volumes for server in servers]
            if not is_multiattach:
                pairs = [(self.choice(servers), volume) for volume in volumes]
            chosen = self.sample(pairs, min(len(pairs), self.weighted({1: 8, 2: 2, 5: 0.2})))
            return self.call("server_volume", chosen, "present" if self.chance(attaching) else "absent")

        def state(name, usual, early):
            return early if self.chance(0.1) and not any(name in pair for pair in attached) else usual

        return Schedule(
            seed,
            tuple(self.rival(call()) for _ in range(self.weighted({1: 3, 2: 5, 3: 2}))),
            volumes=tuple((name, state(name, "available", "creating")) for name in volumes),
            servers=tuple((name, state(name, "ACTIVE", "BUILD")) for name in servers),
            attached=tuple(attached),
            is_multiattach=is_multiattach,
            **self.backend("attach", "detach", also_slow=("create", "boot"), also_failing=("forget",)),
        )

    def provisioning(self, seed):
        """Each host creates one shared volume and attaches it to itself."""
        servers = self.choice(("xy", "xyz"))
        return Schedule(
            seed,
            tuple(self.rival(self.call("volume", "a"), self.call("server_volume", [(each, "a")])) for each in servers),
            servers=tuple((name, "ACTIVE") for name in servers),
            is_multiattach=True,
            **self.backend("create", "attach"),
        )

    def moving(self, seed):
        """One run frees a volume, and another wants it for a second server at about that time."""
        freeing = self.rival(self.call("server_volume", [("x", "a")], "absent"))
        return Schedule(
            seed,
            (freeing, Rival(self.pause(), (self.call("server_volume", [("y", "a")]),))),
            volumes=(("a", "available"),),
            servers=(("x", "ACTIVE"), ("y", "ACTIVE")),
            attached=(("x", "a"),),
            **self.backend("attach", "detach", also_failing=("forget",)),
        )

    def some(self, names):
        return self.sample(names, max(1, len(names) - self.chance(0.3)))

    def backend(self, *operations, also_slow=(), also_failing=()):
        durations = {0.05: 12, 0.4: 6, 2: 1.5, 20: 0.3}
        return {
            "seconds": {operation: self.weighted(durations) for operation in (*operations, *also_slow)},
            "failures": tuple((each, self.randrange(2)) for each in (*operations, *also_failing) if self.chance(0.12)),
        }

    def rival(self, *calls):
        return Rival(self.random() * self.weighted({0.05: 6, 0.5: 3, 5: 1}), calls, self.pause())

    def call(self, module, items, state="present"):
        writes = {
            ("volume", "present"): {"create": 4, "commit": 2, "rename": 2, "delete": 1},
            ("volume", "absent"): {"delete": 4, "commit": 1},
            ("server_volume", "present"): {"attach": 5},
            ("server_volume", "absent"): {"detach": 5},
        }[module, state]
        faults = {}
        for _ in range(self.weighted({0: 5, 1: 4, 2: 2, _MOST_FAULTS: 0.5})):
            kind = self.weighted(writes | {"read": 5})
            faults[kind, self.randrange(8) if kind == "read" else self.weighted({0: 4, 1: 1})] = self.fault(kind)
        outage = Outage(self.randrange(8), self.choice((Fault(None, 503), Fault(None, "reset", LEASE), Fault(0, 504))))
        return Call(
            module,
            tuple(items),
            state,
            timeout=self.weighted({PATIENT: 30, 1: 1, 4: 1, 20: 0.5, 70: 0.5}),
            concurrency=self.weighted({20: 4, 1: 1}),
            is_list=len(items) > 1 or self.chance(0.2),
            latency=self.weighted({0.03: 3, 0.3: 5, 1: 2}),
            faults=faults,
            outage=outage if self.chance(0.01) else None,
        )

    def fault(self, kind):
        delay = self.pause() if kind in ("create", "read") else min(self.pause(), _LATEST_WRITE)
        lost = self.choice(("reset", 504))
        return self.weighted(
            {
                Fault(lands=delay): 3,
                Fault(after=self.pause()): 3,
                Fault(heard=self.choice((lost, lost, 500))): 4,
                Fault(lands=delay, heard=lost, is_early=True): 3,
                Fault(lands=None, heard=self.choice((lost, 429, 503))): 3,
                Fault(lands=delay, heard="kill", is_early=True): 0.5,
                Fault(heard="kill", after=self.random()): 1,
            }
        )

    def pause(self):
        return self.random() * self.weighted({1: 10, 5: 5, LEASE / 3: 2, LEASE * 1.5: 1})
