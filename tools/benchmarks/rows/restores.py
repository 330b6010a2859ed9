"""The roles `restore` and `verify`, beside the same steps as tasks of openstack.cloud."""

from functools import partial

from tools.benchmarks import states
from tools.benchmarks.row import Goal, Row, Step, faster_than
from tools.benchmarks.rows.estates import inventory
from tools.benchmarks.tasks import HOST, NAME, OURS, peer_loop

SCHEDULES = {"snapshot": {"series": "nightly"}, "backup": {"series": "nightly"}}


def restore(name, volumes, hosts, has_goal=False):
    fleet = states.fleet_of(volumes, hosts)
    on = inventory(fleet, **SCHEDULES)
    for variables in on.values():
        variables["stowage_only"] = [volume["name"] for volume in variables["stowage_volumes"]]

    def peer(trial):
        """It can't rename, so the new volumes keep other names. That spares it two steps for each."""
        newest = "{{ item.volume_snapshots | sort(attribute='created_at') | map(attribute='id') | last }}"
        create = {"name": "{{ item.item.name }}-restored", "size": 1, "snapshot": newest}
        tasks = [
            peer_loop("volume_snapshot_info", volume=NAME) | {"register": "found"},
            peer_loop("volume", **create) | {"loop": "{{ found.results }}"},
            peer_loop("server_volume", server=HOST, volume=NAME, state="absent"),
            peer_loop("server_volume", server=HOST, volume=f"{NAME}-restored"),
        ]
        return [trial.playbook(*tasks, hosts=on)]

    def check(trial):
        suffix = "" if trial.contender == "ours" else "-restored"
        states.expect_attached(trial, {name + suffix: host for name, host in fleet.items()}, by_name=True)
        made_from_snapshots = [bool(each["snapshot_id"]) for each in trial.project.volumes() if each["attachments"]]
        states.expect("the attached volumes that are from snapshots", made_from_snapshots, [True] * volumes)
        states.expect("the number of volumes", len(trial.project.volumes()), 2 * volumes)

    return Row(
        name,
        f"The role `restore`, for {volumes} raw volumes on {hosts} host(s)",
        [Step("restore", check)],
        {"ours": lambda trial: [trial.playbook(hosts=on, roles=[f"{OURS}.restore"])], "loop": peer},
        partial(_arrange, fleet=fleet, on=on),
        [faster_than("loop", 5, "restore")] * has_goal,
        note="openstack.cloud can't rename a volume, so it leaves the new ones under other names.",
    )


def outage(name, storage_s):
    """Slow storage stands in for large volumes: a fill takes as long as the data is large."""
    fleet = states.fleet_of(2, 1)
    on = {host: each | {"stowage_only": list(fleet)} for host, each in inventory(fleet, **SCHEDULES).items()}

    def slow_down(trial, seconds):
        trial.project.knobs(restore_s=seconds)

    def check(trial):
        states.expect_attached(trial, fleet, by_name=True)
        detach = next(call for call in trial.calls if call.is_write and "os-volume_attachments" in call.path)
        return {"outage_s": trial.calls[-1].at - detach.at}

    steps = [Step(f"a fill of {each} s", check, partial(slow_down, seconds=each)) for each in storage_s]
    variables = {"stowage_restore_using": "backup", "stowage_restore_again": True}
    return Row(
        name,
        "The role `restore` from backups, and the time from its first detach to its last request",
        steps,
        {"ours": lambda trial: [trial.playbook(hosts=on, vars=variables, roles=[f"{OURS}.restore"])] * len(storage_s)},
        partial(_arrange, fleet=fleet, on=on),
        [Goal(step.name, "an outage of at most 5 s", 5, "outage_s") for step in steps],
    )


def verify(name, volumes, hosts):
    fleet = states.fleet_of(volumes, hosts)
    on = inventory(fleet, **SCHEDULES)

    return Row(
        name,
        f"The playbook `verify`, for {volumes} volumes on {hosts} host(s)",
        [Step("verify", partial(states.expect_attached, fleet=fleet))],
        {"ours": lambda trial: [trial.own_playbook("verify", on)]},
        partial(_arrange, fleet=fleet, on=on),
    )


def _arrange(trial, fleet, on):
    states.make_fleet(trial, fleet)
    trial.run(trial.playbook(hosts=on, roles=[f"{OURS}.snapshot"]))
