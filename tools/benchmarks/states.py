"""Arranging what a row starts from, and checking what it must end in. The project's front sees neither.

A fleet maps volumes' names to servers' names.
"""

from concurrent.futures import ThreadPoolExecutor

from tools.benchmarks.row import Step
from tools.benchmarks.trial import Failed


def volume_names(count):
    return [f"data-{number}" for number in range(count)]


def fleet_of(volumes, servers, prefix="node"):
    return {name: f"{prefix}-{number % servers}" for number, name in enumerate(volume_names(volumes))}


def make_servers(trial, fleet):
    names = sorted(set(fleet.values()))
    trial.server_ids |= zip(names, trial.project.servers(*names), strict=True)


def make_volumes(trial, names):
    return _side_by_side(trial.project.volume, names)


def make_fleet(trial, fleet):
    make_servers(trial, fleet)
    _side_by_side(trial.project.attach, map(trial.server_ids.get, fleet.values()), make_volumes(trial, fleet))


def _side_by_side(function, *arguments):
    with ThreadPoolExecutor(8) as pool:
        return list(pool.map(function, *arguments))


def expect(what, found, wanted):
    if found != wanted:
        raise Failed(f"{what} came out wrong\nwanted {wanted}\nfound {found}"[:3000])


def expect_available(trial, names, size=1):
    found = sorted((volume["name"], volume["status"], volume["size"]) for volume in trial.project.volumes())
    expect("the volumes", found, sorted((name, "available", size) for name in names))


def expect_attached(trial, fleet, by_name=False):
    """Cinder and Nova both have exactly this fleet. `by_name` overlooks the project's other volumes."""
    servers = trial.project.api.get("compute", "/servers/detail")["servers"]
    server_names = {server["id"]: server["name"] for server in servers}
    volumes = {
        volume["id"]: volume for name in (fleet if by_name else [None]) for volume in trial.project.volumes(name)
    }
    in_cinder = [
        (volume["name"], volume["status"], [server_names[held["server_id"]] for held in volume["attachments"]])
        for volume in volumes.values()
    ]
    expect("Cinder's attachments", sorted(in_cinder), sorted((name, "in-use", [on]) for name, on in fleet.items()))
    in_nova = [
        (volumes[held["id"]]["name"], server["name"])
        for server in servers
        for held in server["os-extended-volumes:volumes_attached"]
    ]
    expect("Nova's attachments", sorted(in_nova), sorted(fleet.items()))


def expect_copies(trial, kind, count):
    """Each of the project's `count` volumes has one good snapshot or backup."""
    copies = trial.project.api.get("volume", f"/{kind}s/detail")[f"{kind}s"]
    expect(f"the {kind}s' states", [copy["status"] for copy in copies], ["available"] * count)
    expect(f"the number of volumes with a {kind}", len({copy["volume_id"] for copy in copies}), count)


def fresh_and_again(check):
    def check_again(trial):
        check(trial)
        expect("the rerun's writes", [call.path for call in trial.calls if call.is_write], [])

    return [Step("fresh", check), Step("again", check_again)]
