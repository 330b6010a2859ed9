"""Rivals add to one series of snapshots or backups, and prune it."""

from dataclasses import replace

from ansible_collections.stowage.openstack.plugins.module_utils._metadata import SERIES
from tests.simulation.model import Habit
from tests.simulation.schedule import DAY, HOUR, Call, Found, Rival
from tests.simulation.wire import Fault

_OPERATIONS = {"snapshot": ("snapshot", "snapshot_delete", "snapshot_busy"), "backup": ("backup", "backup_delete")}
_FAILED_BACKUP = Found("backup", "old", "error", {SERIES: "nightly"}, {"age": DAY})


def series(dice):
    """For up to three nights, up to three runs at once, under one name or several."""
    kind = dice.choice(("snapshot", "backup"))
    keep = dice.randint(1, 3)
    is_attached = dice.chance(0.5)
    is_incremental = kind == "backup" and dice.chance(0.4)
    options = {"volume": "data", "series": "nightly", "keep": keep, "force": is_attached}

    def call(name):
        more = {"is_incremental": True} if is_incremental and dice.chance(0.7) else {}
        if kind == "backup" and dice.chance(0.1):
            more = {"snapshot": "ancient"}
        return dice.call(f"volume_{kind}", [name], **options, **more)

    rivals = []
    for night in range(dice.weighted({1: 6, 2: 2, 3: 1})):
        suffixes = dice.weighted({"a": 3, "ab": 2, "abc": 1})
        for _ in range(dice.weighted({1: 3, 2: 3, 3: 3})):
            rivals.append(dice.rival(call(f"night{night}{dice.choice(suffixes)}"), after=night * DAY))
    found = (
        Found("volume", "data"),
        Found("server", "x", "ACTIVE"),
        Found("snapshot", "ancient", fields={"age": 90 * DAY}),
        *_earlier_copies(dice, kind, dice.randint(0, keep + 2), is_incremental),
    )
    return dice.schedule(rivals, found=found, attached=(("x", "data"),) * is_attached, failing=_OPERATIONS[kind])


def slow_backups(dice):
    """Each backup outlasts the timeout of its run, and some last until the next run."""
    options = {"volume": "data", "series": "nightly", "keep": dice.randint(1, 2)}
    calls = [dice.call("volume_backup", [f"nightly-20300101T0{hour}0000Z"], **options) for hour in range(4)]
    rivals = [Rival(hour * HOUR, (replace(call, timeout=100),), pause=None) for hour, call in enumerate(calls)]
    found = (Found("volume", "data"), *_earlier_copies(dice, "backup", dice.randint(0, 3), may_be_incremental=False))
    seconds = {"backup": dice.uniform(0.1, 1.5) * HOUR}
    return dice.schedule(rivals, found=found, seconds=seconds, failing=_OPERATIONS["backup"])


def from_snapshots(dice):
    """Each night, runs back up that night's snapshot. On Ceph such backups can destroy each other."""
    nights = dice.randint(2, 3)
    options = {"volume": "data", "series": "nightly", "keep": dice.randint(1, 2)}
    rivals = []
    for night in range(nights):
        suffixes = dice.weighted({"a": 3, "ab": 1})
        for _ in range(dice.weighted({1: 3, 2: 2})):
            source = {"snapshot": f"frozen{night}"} if dice.chance(0.85) else {"is_incremental": True}
            call = dice.call("volume_backup", [f"night{night}{dice.choice(suffixes)}"], **options, **source)
            rivals.append(dice.rival(call, after=night * DAY))
    snapshots = (Found("snapshot", f"frozen{night}", fields={"age": HOUR * (9 - night)}) for night in range(nights))
    habits = (Habit.CEPH_BACKUPS,) * dice.chance(0.8)
    found = (Found("volume", "data"), *snapshots, *[_FAILED_BACKUP] * dice.chance(0.4))
    return dice.schedule(rivals, found=found, habits=habits, failing=(*_OPERATIONS["backup"], "create", "delete"))


def late_for_the_image(dice):
    """On Ceph, a backup of a snapshot lands late, as a rival that made the first good backup prunes a failed one."""
    options = {"volume": "data", "series": "nightly", "keep": 1}
    late = {("create", 0): Fault(lands=dice.uniform(0, 20))}
    rivals = (
        Rival(0, (Call("volume_backup", ("a",), options=options, faults={("delete", 0): dice.slow_write()}),)),
        Rival(0, (Call("volume_backup", ("b",), options=options | {"snapshot": "frozen"}, faults=late),)),
    )
    found = (Found("volume", "data"), Found("snapshot", "frozen"), _FAILED_BACKUP)
    return dice.schedule(rivals, found=found, habits=(Habit.CEPH_BACKUPS,), slow=_OPERATIONS["backup"])


def _earlier_copies(dice, kind, count, may_be_incremental):
    """Some failed, some are of another series, and some were made within one second."""
    ages = sorted((DAY * dice.randint(1, count) for _ in range(count)), reverse=True)
    for number, age in enumerate(ages):
        fields = {"age": age} | ({"is_incremental": True} if may_be_incremental and dice.chance(0.6) else {})
        status = dice.weighted({"available": 6, "error": 1})
        yield Found(kind, f"old{number}", status, {SERIES: dice.weighted({"nightly": 6, "weekly": 1})}, fields)
