"""People and killed runs leave volumes behind, and days later cleanup runs with its default kinds."""

from tests.simulation.schedule import DAY, HOUR, Call, Found, Person, Rival
from tests.simulation.wire import Fault

_PVC = "pvc-0b5e8f7c-3d1a-4c6e-9f20-7a4b1c8d2e53"
_SERVERS = tuple(Found("server", name, "ACTIVE") for name in "xy")
_AT_ONCE = {"whole_project": True, "grace": "0s"}
# Cinder has no conditional delete, so a use that begins and ends between the last look and the delete can't be seen.
_OUTLASTS_A_RUN = 4 * HOUR


def cleaning(dice):
    """Cleanup deletes at once, or marks and comes back. Someone may take a volume meanwhile."""
    story = dice.choice((_namesakes, _failed_volume, _lost_claim))
    rivals, people, label, failures = story(dice)
    days = dice.choice(((2,), (2, 10)))
    options = _AT_ONCE if len(days) == 1 else {"whole_project": True}
    for day in days:
        calls = [dice.call("volume_cleanup", (), **options) for _ in range(dice.weighted({1: 3, 2: 1}))]
        rivals += [dice.rival(call, after=day * DAY) for call in calls]
    if dice.chance(0.2):
        people.append(Person(days[-1] * DAY + dice.pause(), _use(dice, label, _OUTLASTS_A_RUN)))
    elif len(days) > 1 and dice.chance(0.3):
        people.append(Person(dice.uniform(3, 9) * DAY, _use(dice, label, dice.pause())))
    failures += tuple(("delete", number) for number in range(2) if dice.chance(0.15))
    slow = ("create", "delete", "attach", "detach")
    return dice.schedule(rivals, people=tuple(people), found=_SERVERS, slow=slow, failures=failures)


def used_meanwhile(dice):
    """Cleanup's survey stalls, and in that time someone attaches an orphan, fills it and detaches it."""
    rivals, people, label, failures = dice.choice((_namesakes, _lost_claim))(dice)
    stalled = Call("volume_cleanup", (), options=_AT_ONCE, faults={("read", 0): Fault(after=dice.uniform(30, 55))})
    people.append(Person(2 * DAY + dice.uniform(1, 10), _use(dice, label, dice.random())))
    rivals.append(Rival(2 * DAY, (stalled,)))
    return dice.schedule(rivals, people=tuple(people), found=_SERVERS, failures=failures)


def _use(dice, label, seconds):
    ending = dice.weighted({("detach", "y", label): 2, ("delete_server", "y"): 1})
    return (("attach", "y", label), ("wait", seconds), ending)


def _perhaps_used(dice, label):
    """Soon after its creation, or long after; for an instant, or for hours."""
    if dice.chance(0.4):
        return ()
    delay, length = (dice.random() * dice.choice((1, 100, 4 * HOUR)) for _ in range(2))
    return (("wait", delay), *_use(dice, label, length))


# Each story returns rivals, people, the label of the volume that may look like an orphan, and the cloud's failures.


def _namesakes(dice):
    """Two volumes or clones have one name, and the second is attached."""
    name, source = dice.choice(("results", _PVC)), dice.choice((None, "template"))
    steps = (
        ("create", "template", "template"),
        ("create", "first", name, source),
        *_perhaps_used(dice, "first"),
        ("wait", dice.random() * dice.choice((1, 4 * HOUR))),
        ("create", "second", name, source),
        ("attach", "x", "second"),
    )
    return [], [Person(0, steps)], "first", ()


def _failed_volume(dice):
    """A volume is in `error`, since its creation or after it was used."""
    steps = (("create", "first", "results"), *_perhaps_used(dice, "first"), ("damage", "first"))
    return [], [Person(0, steps)], "first", (("create", 0),) * dice.chance(0.5)


def _lost_claim(dice):
    """A run loses the race for a name, and is killed before or after it renames its volume."""
    killed_at, label = dice.choice(((("create", 0), "a"), (("rename", 0), "a~lost")))
    faults = {("create", 0): Fault(lands=3)} | {killed_at: Fault(lands=3, heard="kill")}
    loser = Rival(0, (Call("volume", ("a",), options={"size": 1}, faults=faults),), pause=None)
    winner = Rival(0, (Call("volume", ("a",), options={"size": 1}),))
    return [loser, winner], [Person(10, _perhaps_used(dice, label))], label, ()
