"""The roles, on hosts with two raw volumes each, beside the same work as tasks of openstack.cloud."""

from functools import partial

from tools.benchmarks import states
from tools.benchmarks.row import Row, Step
from tools.benchmarks.rows.estates import NIGHTLY, inventory
from tools.benchmarks.tasks import HOST, NAME, OURS, peer_loop


def provision(name, hosts, goals=()):
    fleet = states.fleet_of(2 * hosts, hosts)
    on = inventory(fleet)
    tasks = [
        peer_loop("volume", name=NAME, size="{{ item.size }}"),
        peer_loop("server_volume", server=HOST, volume=NAME),
    ]
    return Row(
        name,
        f"The role `provision`, on {hosts} host(s) with 2 raw volumes each",
        states.fresh_and_again(partial(states.expect_attached, fleet=fleet)),
        {
            "ours": lambda trial: [trial.playbook(hosts=on, roles=[f"{OURS}.provision"])] * 2,
            "loop": lambda trial: [trial.playbook(*tasks, hosts=on)] * 2,
        },
        partial(states.make_servers, fleet=fleet),
        list(goals),
    )


def upkeep(name, hosts):
    before, after = states.fleet_of(2 * hosts, hosts), states.fleet_of(2 * hosts, hosts, prefix="spare")
    sources = inventory(before, snapshot=NIGHTLY)
    spares = inventory(after)
    for source, variables in zip(sources, spares.values(), strict=True):
        variables["stowage_move_from"] = source
        variables["stowage_only"] = [volume["name"] for volume in variables["stowage_volumes"]]
    inventories = [sources, spares, spares]

    def ours(trial):
        roles = ("snapshot", "move", "release")
        return [trial.playbook(hosts=on, roles=[f"{OURS}.{role}"]) for role, on in zip(roles, inventories, strict=True)]

    def peer(trial):
        detach, attach = (partial(peer_loop, "server_volume", volume=NAME, state=s) for s in ("absent", "present"))
        plays = [
            [peer_loop("volume_snapshot", volume=NAME, name=f"{NAME}-nightly", force=True)],
            [detach(server="{{ stowage_move_from }}"), attach(server=HOST)],
            [detach(server=HOST)],
        ]
        return [trial.playbook(*tasks, hosts=on) for tasks, on in zip(plays, inventories, strict=True)]

    def arrange(trial):
        states.make_fleet(trial, before)
        states.make_servers(trial, after)

    return Row(
        name,
        f"The roles `snapshot`, `move` and `release`, on {hosts} host(s) with 2 raw volumes each",
        [
            Step("snapshot", partial(states.expect_copies, kind="snapshot", count=len(before))),
            Step("move", partial(states.expect_attached, fleet=after)),
            Step("release", partial(states.expect_available, names=after)),
        ],
        {"ours": ours, "loop": peer},
        arrange,
        note="The role `snapshot` also applies a retention rule, which openstack.cloud has no means for.",
    )
