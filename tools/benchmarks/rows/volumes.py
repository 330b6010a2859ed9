"""The rest of a volume's life: booting with it, looking it up, detaching, growing and deleting it."""

from contextlib import suppress
from functools import partial

from tools.benchmarks import states
from tools.benchmarks.row import Row, Step
from tools.benchmarks.tasks import OURS, PEER, attachments, listed, looped, volumes


def teardown(name, count, servers):
    fleet = states.fleet_of(count, servers)
    detached, grown = attachments(fleet, state="absent"), volumes(fleet, size=2)
    deleted = [{"name": volume, "state": "absent"} for volume in fleet]
    lists = [
        listed("server_volume", attachments=detached),
        listed("volume", volumes=grown),
        listed("volume", volumes=deleted),
    ]
    loops = [looped("server_volume", detached), looped("volume", grown), looped("volume", deleted)]

    def check_growth(trial):
        if trial.contender == "loop":
            with suppress(TimeoutError):
                trial.project.until(lambda: all(each["status"] == "available" for each in trial.project.volumes()))
        states.expect_available(trial, fleet, size=2)

    return Row(
        name,
        f"{count} volumes detached, grown and deleted",
        [
            Step("detach", partial(states.expect_available, names=fleet)),
            Step("grow", check_growth),
            Step("delete", partial(states.expect_available, names=[])),
        ],
        {"ours": lambda trial: map(trial.playbook, lists), "loop": lambda trial: map(trial.playbook, loops)},
        partial(states.make_fleet, fleet=fleet),
        note="openstack.cloud doesn't wait for a volume to grow, so its time leaves that wait out.",
    )


def look_up(name, count):
    def check(trial):
        states.expect("the number of volumes", len({volume["id"] for volume in trial.result["volumes"]}), count)

    def info(trial, collection):
        return [trial.playbook({f"{collection}.volume_info": {}})]

    return Row(
        name,
        f"`volume_info` on a project of {count:,} volumes",
        [Step("list", check)],
        {"ours": partial(info, collection=OURS), "loop": partial(info, collection=PEER)},
        lambda trial: trial.project.bulk_volumes(count),
    )


def boot(name, count):
    fleet = states.fleet_of(count, 1)
    server = {"name": "node-0", "flavor": "tiny", "image": "cirros", "network": "private"}
    ours = listed("server_boot", **server, volumes=volumes(fleet))
    peers = [looped("volume", volumes(fleet)), {f"{PEER}.server": server | {"volumes": list(fleet), "auto_ip": False}}]

    def check(trial):
        servers = trial.project.api.get("compute", "/servers/detail")["servers"]
        states.expect("the servers' states", [each["status"] for each in servers], ["ACTIVE"])
        states.expect_attached(trial, fleet)

    return Row(
        name,
        f"`server_boot` with {count} new volumes",
        [Step("boot", check)],
        {"ours": lambda trial: [trial.playbook(ours)], "loop": lambda trial: [trial.playbook(*peers)]},
    )
