"""The roles and `plan` on a whole fleet, beside OpenTofu and beside the same work as list tasks."""

from functools import partial

from tools.benchmarks import opentofu, states
from tools.benchmarks.row import Goal, Row, Step, faster_than, within
from tools.benchmarks.tasks import OURS, attachments, listed, volumes

NIGHTLY = {"series": "nightly", "keep": 7}
MEMORY_MB = 300


def provision(name, hosts, has_goals):
    fleet = states.fleet_of(2 * hosts, hosts)
    on = inventory(fleet)
    fresh, again = states.fresh_and_again(partial(states.expect_attached, fleet=fleet))
    lists = [listed("volume", volumes=volumes(fleet)), listed("server_volume", attachments=attachments(fleet))]

    def ours(trial):
        role = trial.playbook(hosts=on, roles=[f"{OURS}.provision"])
        return [role, role, trial.own_playbook("plan", on, "-e", "stowage_plan_fail_on_drift=true")]

    def tofu(trial):
        apply = opentofu.apply(trial, fleet)
        return [[*apply, "-parallelism=40"], apply, opentofu.PLAN]

    goals = [within("lists", 1.3, "fresh")]
    for step in ("again", "plan"):
        goals += [faster_than("opentofu", 2, step), Goal(step, "at most 20 requests", 20, "requests")]
    return Row(
        name,
        f"The role `provision` and the playbook `plan`, on {hosts} hosts with 2 raw volumes each",
        [fresh, again, Step("plan", again.check)],
        {
            "ours": ours,
            "lists": lambda trial: [*[trial.playbook(*lists)] * 2, [*trial.playbook(*lists), "--check"]],
            "opentofu": tofu,
        },
        partial(states.make_servers, fleet=fleet),
        [*(goals if has_goals else ()), *_memory_goals("fresh", "again", "plan")],
        f"{opentofu.NOTE} Its first run only sets the scene, with a parallelism of 40.",
    )


def upkeep(name, hosts, has_goals):
    before = states.fleet_of(2 * hosts, hosts)
    # Each host hands its volumes to the next.
    after = {volume: f"node-{(number + 1) % hosts}" for number, volume in enumerate(before)}
    sources, destinations = inventory(before, snapshot=NIGHTLY), inventory(after)
    for variables in destinations.values():
        variables["stowage_only"] = [volume["name"] for volume in variables["stowage_volumes"]]
    movers = {
        host: each | {"stowage_move_from": before[each["stowage_only"][0]]} for host, each in destinations.items()
    }
    roles = {"snapshot": sources, "move": movers, "release": destinations}

    def detach(fleet):
        return listed("server_volume", attachments=attachments(fleet), state="absent")

    lists = [
        [listed("volume_snapshot", volumes=list(before), force=True, **NIGHTLY)],
        [detach(before), listed("server_volume", attachments=attachments(after))],
        [detach(after)],
    ]
    goals = [Goal(role, "at most 1.3x the requests of `lists`", 1.3, "requests", "lists") for role in roles]
    return Row(
        name,
        f"The roles `snapshot`, `move` and `release`, on {hosts} hosts with 2 raw volumes each",
        [
            Step("snapshot", partial(states.expect_copies, kind="snapshot", count=len(before))),
            Step("move", partial(states.expect_attached, fleet=after)),
            Step("release", partial(states.expect_available, names=after)),
        ],
        {
            "ours": lambda trial: [trial.playbook(hosts=on, roles=[f"{OURS}.{role}"]) for role, on in roles.items()],
            "lists": lambda trial: [trial.playbook(*tasks) for tasks in lists],
        },
        partial(states.make_fleet, fleet=before),
        [*(goals if has_goals else ()), *_memory_goals(*roles)],
    )


def inventory(fleet, **options):
    """The sandbox's servers have no guests to log in to."""
    names = {}
    for volume, host in fleet.items():
        names.setdefault(host, []).append(volume)
    return {host: {"stowage_volumes": volumes(own, find_disk=False, **options)} for host, own in names.items()}


def _memory_goals(*steps):
    return [Goal(step, f"at most {MEMORY_MB} MB in any process", MEMORY_MB, "peak_mb") for step in steps]
