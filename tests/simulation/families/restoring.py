"""A host's volumes are restored, by runs that are killed or lose replies at any of their writes."""

from ansible_collections.stowage.openstack.plugins.module_utils._metadata import SERIES, SET, VOLUME_NAME
from tests.simulation.schedule import DAY, Call, Found, Rival
from tests.simulation.wire import Fault

WRITES = ("create", "commit", "rename", "detach", "attach")


def estate(names, kinds):
    """Arguments of a schedule. The newest complete set is `set1`, since `set0` lacks the last volume."""
    copies = []
    for age in (2, 1, 0):
        for name in names if age else names[:-1]:
            metadata = {SERIES: "nightly", SET: f"set{age}", VOLUME_NAME: name}
            fields = {"age": age * DAY + 600}
            copies += [Found(kind, f"{name}{age}", metadata=metadata, fields=fields, of=name) for kind in kinds]
    found = (*(Found("volume", name) for name in names), Found("server", "here", "ACTIVE"), *copies)
    return {"found": found, "attached": tuple(("here", name) for name in names)}


def restoring(dice):
    """Up to three runs are cut short, one after the other. Then one runs with no fault."""
    names = ("data", "log", "index")[: dice.randint(1, 3)]
    kinds = dice.choice((["snapshot"], ["backup"], ["snapshot", "backup"]))
    rivals = []
    for turn in range(dice.randint(1, 3)):
        write = dice.choice(WRITES)
        faults = {(kind, dice.randrange(4)): dice.fault(kind) for kind in dice.sample(WRITES, dice.randint(0, 2))}
        faults[write, dice.randrange(2 * len(names))] = Fault(lands=dice.choice((None, 0)), heard="kill")
        rivals.append(Rival(turn * 3000, (Call("restore", names, faults=faults),), pause=None))
    rivals.append(Rival(10_000, (Call("restore", names),)))
    failing, slow = ("create", "restore"), ("attach", "detach")
    return dice.schedule(rivals, **estate(names, kinds), failing=failing, slow=slow)
