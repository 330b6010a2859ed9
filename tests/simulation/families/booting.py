"""Rivals boot servers with volumes, and Nova refuses, fails or aborts some of the boots."""

from ansible_collections.stowage.openstack.plugins.module_utils._cloud.microversions import Version
from tests.simulation.families.naming import BARE_SERVER
from tests.simulation.model.cloud import IMAGE_ID, NEWEST_NOVA
from tests.simulation.schedule import HOUR, Call, Found, Person, Rival
from tests.simulation.wire import Fault

# Queens can't give a new root volume a type, and Train can't change `delete_on_termination`.
_QUEENS, _TRAIN = Version(2, 60), Version(2, 79)
_NEW_ROOT = {"boot_from_volume": True, "volume_size": 1, "volume_type": "plain"}
_FAILURES = ("accept", "schedule", "boot", "abort")
_VOLUMES = (
    Found("volume", "a"),
    Found("volume", "b"),
    Found("volume", "shared", fields={"is_multiattach": True}),
    Found("volume", "system", fields={"image_id": IMAGE_ID}),
    Found("volume", "unlisted"),
)


def booting(dice):
    """Rivals want one server, or several that share or contest volumes, while others make or attach one."""
    names = dice.weighted({"s": 3, "st": 2})
    wishes = {name: _wish(dice) for name in names}
    chosen = [dice.choice(names) for _ in range(dice.weighted({1: 3, 2: 5, 3: 2}))]
    calls = [dice.call("server_boot", [name], **wishes[name]) for name in chosen]
    calls += [dice.call("volume", ["new"], size=1)] * dice.chance(0.2)
    return dice.schedule(
        map(dice.rival, calls),
        people=(Person(dice.pause(), (("attach", "s", "unlisted"),)),) * dice.chance(0.2),
        found=_VOLUMES,
        slow=("create", "accept", "schedule", "boot", "destroy"),
        failures=tuple((each, dice.weighted({0: 3, 1: 1})) for each in (*_FAILURES, "create") if dice.chance(0.15)),
        nova=dice.weighted({NEWEST_NOVA: 4, _TRAIN: 1, _QUEENS: 1}),
    )


def _wish(dice):
    disks = [{"name": name} for name in ("a", "b", "shared") if dice.chance(0.4)]
    disks += [{"name": "new", "size": 1}] * dice.chance(0.3)
    dice.shuffle(disks)
    volumes = [disk | ({"delete_on_termination": True} if dice.chance(0.3) else {}) for disk in disks]
    root = dice.choice(({}, {}, _NEW_ROOT, {"image": None, "boot_volume": "system"}))
    return BARE_SERVER | root | {"volumes": volumes, "terminate_volume": bool(root) and dice.chance(0.4)}


def slow_rival(dice):
    """Nova takes long to accept one boot, while a second that wants the same volume is refused or hears nothing."""
    volumes = [{"name": name} for name in dice.choice((["a"], ["shared"], ["b", "shared"]))]
    unheard = dice.choice((Fault(lands=None, heard=503), Fault(lands=None, heard="reset"), Fault(lands=2, heard=504)))
    second = {("create", 0): dice.choice((unheard, Fault(lands=2)))}
    rivals = (
        Rival(0, (Call("server_boot", ("s",), options=BARE_SERVER | {"volumes": volumes[-1:]}),)),
        Rival(0, (Call("server_boot", ("t",), options=BARE_SERVER | {"volumes": volumes}, faults=second),)),
    )
    return dice.schedule(rivals, found=_VOLUMES, seconds={"accept": dice.uniform(2, 38)})


def used_root(dice):
    """A run is killed as Nova accepts its boot. The server works and is deleted, and a later boot of the name fails."""
    options = BARE_SERVER | _NEW_ROOT
    killed = dice.choice((("create", 1), ("reread", dice.randrange(10)), ("commit", 1), ("commit", 2)))
    first = Call("server_boot", ("s",), options=options, faults={killed: Fault(dice.choice((0, None)), "kill")})
    return dice.schedule(
        (Rival(0, (first,), pause=None), dice.rival(dice.call("server_boot", "s", **options), after=2 * HOUR)),
        people=(Person(dice.choice((10, HOUR)), (("delete_server", "s"),)),),
        failures=((dice.choice(_FAILURES), 1),),
        nova=_QUEENS,
    )
