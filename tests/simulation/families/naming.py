"""Rivals want the same name, for a volume, a snapshot, a backup or a server."""

import math
from dataclasses import dataclass

from ansible_collections.stowage.openstack.plugins.module_utils._metadata import CLAIM
from ansible_collections.stowage.openstack.plugins.module_utils._operations.lease import LEASE, LONG_DEAD
from tests.simulation.model import Habit
from tests.simulation.schedule import DAY, HOUR, Call, Found, Outage, Rival
from tests.simulation.wire import Fault

BARE_SERVER = {"flavor": "tiny", "image": "cirros", "nics": []}


@dataclass(frozen=True)
class _Subject:
    """What the rivals make."""

    module: str
    options: dict
    operations: tuple
    found: tuple = ()

    def contender(self, dice, start, faults=(), state="present", pause=1):
        slow_writes = {("commit", 0): dice.slow_write(), ("rename", 0): dice.slow_write()}
        return Rival(start, (Call(self.module, ("a",), state, self.options, faults=slow_writes | dict(faults)),), pause)

    def schedule(self, dice, rivals):
        # Until a server has a host, its claim can be neither committed nor withdrawn.
        seconds = {"schedule": dice.uniform(LEASE / 2, 2 * LEASE)} if self is _SERVER and dice.chance(0.2) else {}
        return dice.schedule(rivals, found=self.found, failing=self.operations, seconds=seconds)


_SOURCE = (Found("volume", "data"),)
_VOLUME = _Subject("volume", {"size": 1}, ("create", "delete"))
_SNAPSHOT = _Subject("volume_snapshot", {"volume": "data"}, ("snapshot", "snapshot_delete"), _SOURCE)
_BACKUP = _Subject("volume_backup", {"volume": "data"}, ("backup", "backup_delete"), _SOURCE)
_SERVER = _Subject("server_boot", BARE_SERVER, ("schedule", "boot"))
_DELETABLE = (_VOLUME, _SNAPSHOT, _BACKUP)
_ALL = (*_DELETABLE, _SERVER)


def naming(dice):
    """Rivals create, and perhaps delete, volumes of the same names."""
    names = dice.weighted({"a": 40, "ab": 4, "abcde": 0.5})
    deleting = dice.weighted({0: 7, 0.4: 3})

    def call():
        chosen = dice.sample(names, max(1, len(names) - dice.chance(0.3)))
        return dice.call("volume", chosen, "absent" if dice.chance(deleting) else "present", size=1)

    rivals = [dice.rival(call()) for _ in range(dice.weighted({1: 2, 2: 6, 3: 3, 4: 0.5}))]
    committed, claim = Found("volume", "a"), Found("volume", "a", metadata={CLAIM: "dead"})
    found = dice.choices([(), (committed,), (claim,), (claim, claim)], [30, 1 + 40 * deleting, 0.5, 0.5])[0]
    quota = max(len(found), dice.weighted({math.inf: 8, 1: 1, 2: 0.5})) if names == "a" else math.inf
    return dice.schedule(rivals, found=found, quota=quota, failing=_VOLUME.operations)


def naming_others(dice):
    """Rivals make, and perhaps delete, one snapshot, backup or server."""
    subject = dice.choice((_SNAPSHOT, _BACKUP, _SERVER))
    deleting = dice.weighted({0: 8, 0.4: 2}) if subject in _DELETABLE else 0
    states = ["absent" if dice.chance(deleting) else "present" for _ in range(dice.weighted({1: 1, 2: 6, 3: 4}))]
    return subject.schedule(dice, [dice.rival(dice.call(subject.module, "a", s, **subject.options)) for s in states])


# Blind chance seldom lines up the stalls that the lease is there for, so the rest aim at them.


def latecomer(dice):
    """One run stalls, a second waits out its claim, and a third run's create lands as that lease ends."""
    subject = dice.choice(_ALL)
    stalls = {("create", 0): Fault(after=dice.uniform(20, 55)), ("reread", 0): Fault(lands=dice.uniform(10, 55))}
    late = Fault(lands=LEASE + dice.uniform(0, 20), heard=dice.choice(("kill", "reply")))
    rivals = (
        subject.contender(dice, 0, {("create", 0): late}),
        subject.contender(dice, 0.3, stalls),
        subject.contender(dice, dice.uniform(1, 3)),
    )
    return subject.schedule(dice, rivals)


def old_listing(dice):
    """One run hears that it is alone when that has long ceased to be true."""
    subject = dice.choice(_ALL)
    rivals = (
        subject.contender(dice, 0, {("reread", dice.randrange(2)): Fault(after=dice.uniform(LEASE / 8, LEASE))}),
        subject.contender(dice, 0, {("create", 0): Fault(lands=dice.uniform(0.3, 2)), ("commit", 0): Fault()}),
    )
    return subject.schedule(dice, rivals)


def overtaken(dice):
    """A loser stalls, while the winner is deleted and a newcomer wants the name."""
    subject = dice.choice(_DELETABLE)
    stalls = {("reread", 1): Fault(after=dice.uniform(LEASE / 2, LEASE)), ("delete", 0): dice.slow_write()}
    rivals = (
        subject.contender(dice, 0, {("create", 0): Fault(lands=dice.uniform(3, 6))} | stalls),
        subject.contender(dice, 0, {("commit", 0): Fault()}),
        subject.contender(dice, dice.uniform(1, 4), {("delete", 0): Fault(lands=dice.uniform(0, 8))}, "absent"),
        subject.contender(dice, dice.uniform(5, 15), {("commit", 0): Fault()}),
    )
    return subject.schedule(dice, rivals)


def morning_after(dice):
    """Runs are killed with their claims made, and others come from a minute to a day later."""
    subject = dice.choice(_ALL)
    killed = [
        subject.contender(dice, 0, {("create", 0): Fault(lands=dice.uniform(2, 4), heard="kill")}, pause=None)
        for _ in range(dice.weighted({1: 3, 2: 2}))
    ]
    later = dice.weighted({dice.uniform(LEASE, 20 * LEASE): 2, HOUR: 1, DAY: 2})
    if dice.chance(0.4):
        return subject.schedule(dice, [*killed, Rival(later, (Call(subject.module, ("a",), options=subject.options),))])
    # A run that still believes the name free adds a fresh claim, just as the others settle the old ones.
    calls = [dice.call(subject.module, "a", **subject.options) for _ in range(dice.randint(1, 3))]
    straggler = subject.contender(dice, 0, {("create", 0): Fault(lands=later + dice.uniform(-2, 5))}, pause=None)
    return subject.schedule(dice, [*killed, straggler, *(dice.rival(call, after=later) for call in calls)])


def sleeper(dice):
    """A run is cut off with its claim made, and wakes just as another takes that claim for long dead."""
    subject = dice.choice(_ALL)
    nap = dice.uniform(LONG_DEAD / 4, LONG_DEAD * 1.5)
    outage = Outage(dice.randint(2, 9), Fault(None, 503), nap)
    faults = {("create", 0): Fault(lands=dice.uniform(2, 4)), ("commit", 0): dice.slow_write()}
    faults["rename", 0] = dice.slow_write()
    rivals = [
        Rival(0, (Call(subject.module, ("a",), options=subject.options, timeout=HOUR, faults=faults, outage=outage),)),
        subject.contender(dice, 0, {("create", 0): Fault(lands=dice.uniform(2, 4), heard="kill")}, pause=None),
        *(subject.contender(dice, nap + dice.uniform(-LEASE, LEASE / 2)) for _ in range(dice.randint(1, 2))),
    ]
    return subject.schedule(dice, rivals)


def written_back(dice):
    """A volume takes long to make, and the driver then puts its claim back, while rivals and late creates come in."""
    building = dice.uniform(2, 2 * LEASE)
    late = Fault(lands=dice.uniform(0, 1.5 * building), heard=dice.choice(("reply", "reply", "kill")))
    rivals = [_VOLUME.contender(dice, 0, {("create", 0): late}) for _ in range(dice.randint(1, 2))]
    rivals += [
        dice.rival(dice.call("volume", "a", size=1), after=dice.choice((0, dice.uniform(0, 2 * building))))
        for _ in range(dice.randint(1, 2))
    ]
    return dice.schedule(rivals, seconds={"create": building}, habits=(Habit.WRITES_BACK,))


def commit_undone(dice):
    """A run commits just before a twin of the same second lands. The claim comes back while the run stalls."""
    outage = Outage(dice.randint(4, 7), Fault(None, 503), dice.uniform(LEASE / 2, 3 * LEASE))
    first = Call("volume", ("a",), options={"size": 1}, timeout=HOUR, latency=0.03, outage=outage)
    twin = Fault(lands=dice.uniform(0.1, 0.6), heard=dice.choice(("kill", "reply")), after=dice.uniform(0, 10))
    rivals = (
        Rival(0, (first,)),
        _VOLUME.contender(dice, 0, {("create", 0): twin}, pause=None),
        _VOLUME.contender(dice, dice.uniform(0, LEASE)),
    )
    return dice.schedule(rivals, seconds={"create": dice.uniform(1, 10)}, habits=(Habit.WRITES_BACK,))


def adopting(dice):
    """An attach finds only claims under its volume's name, and takes one up, while their makers stall or die."""

    def maker():
        heard = dice.choice(("kill", "reply"))
        faults = {("create", 0): Fault(lands=dice.uniform(0.1, 1), heard=heard, after=dice.uniform(0, 55))}
        faults |= {("reread", number): Fault(after=dice.uniform(0, 55)) for number in range(dice.randrange(3))}
        return _VOLUME.contender(dice, 0, faults, pause=dice.choice((None, dice.pause())))

    rivals = [maker() for _ in range(dice.randint(1, 3))]
    rivals.append(dice.rival(dice.call("server_volume", [("x", "a")]), after=dice.uniform(2, LEASE)))
    return dice.schedule(rivals, found=(Found("server", "x", "ACTIVE"),), slow=("create", "delete", "attach"))
