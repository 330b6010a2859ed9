"""The roles on several hosts at once: who is taken together, and whom a problem stops."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml

from tests.integration.fleets import MOUNTED, NO_LOGIN, SHARED, attached, holders, lines, listed, messages
from tools.ansible_run import AS_MODULE, play, run_playbook

PROVISION = "stowage.openstack.provision"
OWN = {"name": "{{ inventory_hostname }}-data", "size": 1}
NIGHTLY = {"snapshot": {"series": "nightly"}}


def fleet(*hosts, **variables):
    common = {"ansible_ssh_executable": "/bin/false", "stowage_volume_defaults": NO_LOGIN}
    return {"all": {"hosts": {host: {} for host in hosts}, "vars": common | variables}}


def test_a_fleet_with_nothing_to_change_costs_one_task_a_host_and_a_few_requests(project):
    hosts = [f"db{number}" for number in range(6)]
    project.servers(*hosts)
    inventory = fleet(*hosts, stowage_volumes=[OWN])
    first = run_playbook(project, play(hosts="all", roles=[PROVISION]), inventory=inventory)
    assert lines(first) == [f"{host}: created {host}-data (1 GiB), attached {host}-data" for host in hosts]

    inventory["all"]["hosts"]["db2"] = {"stowage_volume_overrides": {"db2-data": {"size": "2G"}}}
    grown = run_playbook(project, play(hosts="all", roles=[PROVISION]), inventory=inventory)
    assert [task["host"] for task in grown.changed] == ["db2"]
    assert [task["task"] for task in grown.tasks if task["host"] == "db5"] == ["Read the variables", "Finish each host"]
    assert "db2: grew db2-data from 1 to 2 GiB" in grown.output

    project.calls.clear()
    show = {"name": "show", "debug": {"msg": "{{ hostvars.db2.stowage_devices['db2-data'].size }}"}, "run_once": True}
    again = run_playbook(project, play(show, hosts="all", roles=[PROVISION]), inventory=inventory)
    assert int(again.result("show")["msg"]) == 2
    assert lines(again) == [f"{host}: nothing to change" for host in hosts]
    assert [task["task"] for task in again.tasks if task["host"] == "db5"] == ["Read the variables"]
    assert len(project.calls) <= 6


@pytest.mark.parametrize(
    "keywords", [{}, {"serial": 2}, {"strategy": "free"}, {"environment": AS_MODULE}], ids=lambda each: "".join(each)
)
def test_the_results_are_the_same_however_the_hosts_are_taken(project, keywords):
    """The first host skips the roles, and `--limit` leaves the last one out."""
    _, db1, db2 = project.servers("skips", "db1", "db2")
    shared = SHARED | {"snapshot": {"series": "nightly", "taken_by": "db2"}}
    inventory = fleet("skips", "db1", "db2", "left-out", stowage_volumes=[OWN | NIGHTLY, shared])

    def run(*roles, **variables):
        taking = [{"role": f"stowage.openstack.{role}", "when": "inventory_hostname != 'skips'"} for role in roles]
        show = {"name": "show", "debug": {"msg": "{{ stowage_devices | default({}) | list }}"}}
        playbook = play(show, hosts="all", roles=taking, **keywords)
        return run_playbook(project, playbook, inventory=inventory, extra_vars=variables, args=["--limit", "!left-out"])

    finished = run("provision", "snapshot")
    assert "WARNING" not in finished.output
    assert holders(project) == {"db1-data": {db1}, "db2-data": {db2}, "quorum": {db1, db2}}
    assert len(listed(project, "snapshots")) == 3
    assert {task["host"]: sorted(task["result"]["msg"]) for task in finished.tasks if task["task"] == "show"} == {
        "skips": [],
        "db1": ["db1-data", "quorum"],
        "db2": ["db2-data", "quorum"],
    }

    doomed = {"stowage_release_delete": True, "stowage_volume_defaults": NO_LOGIN | {"cascade": True}}
    run("release", stowage_only="db1-data,db2-data,quorum", **doomed)
    assert holders(project) == {}


def test_hosts_that_include_the_role_with_different_lists_each_get_their_own(project):
    _, db1, db2 = project.servers("web", "db1", "db2")
    include = {
        "include_role": {"name": PROVISION},
        "loop": "{{ disks }}",
        "vars": {"stowage_volumes": [{"name": "{{ inventory_hostname }}-{{ item }}", "size": 1}]},
    }
    show = {"name": "show", "debug": {"msg": "{{ hostvars.db1.stowage_devices | list }}"}, "run_once": True}
    inventory = fleet()
    inventory["all"]["hosts"] = {"web": {"disks": []}, "db1": {"disks": ["a", "b"]}, "db2": {"disks": ["a"]}}
    finished = run_playbook(project, play(include, show, hosts="all"), inventory=inventory)
    assert holders(project) == {"db1-a": {db1}, "db1-b": {db1}, "db2-a": {db2}}
    assert finished.result("show")["msg"] == ["db1-b"]


def test_a_role_that_is_run_once_serves_one_host(project):
    db1, _ = project.servers("db1", "db2")
    playbook = play({"import_role": {"name": PROVISION}, "run_once": True}, hosts="all")
    run_playbook(project, playbook, inventory=fleet("db1", "db2", stowage_volumes=[OWN]))
    assert holders(project) == {"db1-data": {db1}}


@pytest.mark.parametrize("chosen_by", ["variable", "inventory plugin", "module_defaults", "environment", "delegate"])
def test_hosts_in_two_clouds(sandbox, project, tmp_path, chosen_by):
    with sandbox.project() as other:
        places = {"east": project, "west": other}
        ids = {name: each.server(name) for name, each in places.items()}
        clouds, region = {name: each.cloud for name, each in places.items()}, project.cloud["region_name"]
        (tmp_path / "clouds.yaml").write_text(yaml.safe_dump({"clouds": clouds}))
        inventory, own = fleet(*places, stowage_volumes=[{"name": "data", "size": 1}]), "{{ inventory_hostname }}"
        for name, variables in inventory["all"]["hosts"].items():
            variables |= {
                "variable": {"stowage_cloud": name},
                "inventory plugin": {"openstack": {"id": ids[name], "cloud": {"name": name, "region": region}}},
                "delegate": {"stowage_cloud": name, "stowage_delegate": f"{name}-gate"},
            }.get(chosen_by, {})
        inventory["gates"] = {"hosts": {f"{name}-gate": {"ansible_connection": "local"} for name in places}}
        keywords = {
            "module_defaults": {"module_defaults": {"group/stowage.openstack.all": {"cloud": own}}},
            "environment": {"environment": {"OS_CLOUD": own}},
        }.get(chosen_by, {})
        environment = {"OS_CLIENT_CONFIG_FILE": str(tmp_path / "clouds.yaml"), "OS_CLOUD": None}
        playbook = play(hosts="east,west", roles=[PROVISION], **keywords)
        run_playbook(project, playbook, inventory=inventory, env=environment)
        assert {name: holders(each) for name, each in places.items()} == {name: {"data": {ids[name]}} for name in ids}


def test_the_inventory_plugins_region_counts_unless_the_user_names_another_cloud(project, role):
    place = {"id": project.server("vm-1"), "cloud": {"name": "sandbox", "region": "elsewhere"}}
    inventory = {"db1": {"openstack": place, "stowage_volumes": [OWN]}}
    assert "elsewhere" in messages(role("provision", inventory, ok=False))["db1"]
    assert role("provision", inventory, cloud=project.cloud, check=True).changed


def test_a_problem_stops_the_hosts_that_it_concerns_before_any_write_for_them(project, role):
    names = ["thief", "twin1", "twin2", "differs1", "differs2", "mounts1", "mounts2", "fine", "owner"]
    *_, fine, owner = project.servers(*names)
    attached(project, "files", owner)
    mounted = MOUNTED | SHARED | {"name": "gfs", "mount_shared": True}
    inventory = {
        "thief": [{"name": "extra", "size": 1}, {"name": "files", "size": 5}],
        **{name: [{"name": "one", "size": 1}, OWN] for name in ("twin1", "twin2")},
        **{f"differs{size}": [SHARED | {"size": size}] for size in (1, 2)},
        **{name: [mounted] for name in ("mounts1", "mounts2")},
        "no-server": [OWN],
        "mistyped": {"stowage_volumes": [OWN], "stowage_volume_overrides": {"fine-data": {"size": 2}}},
        "fine": [OWN],
    }
    preview = messages(role("provision", inventory, check=True, ok=False))
    assert not project.writes
    told = messages(role("provision", inventory, ok=False))
    assert told == preview
    assert told["thief"].startswith(
        'Can\'t attach volume "files" to server "thief": volume "files" is held by server owner;'
    )
    assert "twin1, twin2 each list it" in told["twin1"] == told["twin2"]
    assert "their entries differ in `size`" in told["differs1"] == told["differs2"]
    assert "would each mount it" in told["mounts1"] == told["mounts2"]
    assert "`stowage_server`" in told["no-server"]
    assert "`stowage_volume_overrides` has" in told["mistyped"]
    assert holders(project) == {"files": {owner}, "fine-data": {fine}}
    assert project.volumes("files")[0]["size"] == 1


def test_a_short_quota_stops_all_who_need_more_in_one_sentence(project, role):
    *_, done = project.servers("db1", "db2", "db3", "done")
    attached(project, "done-data", done)
    project.quota(volumes=3)
    for check in (True, False):
        finished = role("provision", {name: [OWN] for name in ("db1", "db2", "db3", "done")}, check=check, ok=False)
        told = messages(finished)
        assert told.keys() == {"db1", "db2", "db3"}
        (sentence,) = set(told.values())
        assert "needs 3 more volumes, and the quota has room for 2" in sentence
        assert lines(finished) == ["done: nothing to change"]
        assert not project.writes


def test_errors_and_diffs_use_the_words_of_the_inventory(project, role):
    server, volume = project.server("vm-1"), project.volume("data")
    inventory = {"db1": {"stowage_server": server, "stowage_volumes": [{"name": "data", "size": 2}]}}
    project.inject(method="POST", path="os-volume_attachments", status=403, times=1)
    refused = role("provision", inventory, diff=True, ok=False)
    assert messages(refused)["db1"].startswith('Can\'t attach volume "data" to server "db1"')
    assert refused.failed[0]["result"]["actions"] == ["grew data from 1 to 2 GiB"]
    shown = role("provision", inventory, diff=True).output
    assert "before: data on db1" in shown
    assert server not in shown
    assert volume not in shown
    assert "set `stowage_cloud` to one of" in messages(role("provision", inventory, cloud="sandbx", ok=False))["db1"]


def test_snapshot_copies_what_it_can_and_then_fails(project, role):
    server = project.server("db1")
    ids = {attached(project, name, server) for name in "ac"}
    finished = role("snapshot", {"db1": [{"name": name} | NIGHTLY for name in "abc"]}, ok=False)
    assert 'no volume "b"' in messages(finished)["db1"]
    assert {snapshot["volume_id"] for snapshot in listed(project, "snapshots")} == ids


def test_release_refuses_a_deletion_before_it_detaches(project, role):
    db1, other = project.servers("db1", "other")
    project.api.post(
        "volume", "/snapshots", json={"snapshot": {"volume_id": attached(project, "a", db1), "force": True}}
    )
    attached(project, "b", db1), attached(project, "quorum", db1, other, volume_type="multiattach")
    for check in (True, False):
        variables = {"only": "a,b,quorum", "release_delete": True, "check": check, "ok": False}
        (failed,) = role("release", {"db1": ["a", "b", "quorum"]}, **variables).failed
        assert [each["code"] for each in failed["result"]["failures"]] == ["has_snapshots", "in_use"]
        assert not project.writes


def test_two_moves_at_once_do_not_split_the_volumes_and_the_message_gives_a_way_out(project, role):
    old, left, right = project.servers("old", "left", "right")
    attached(project, "data", old), attached(project, "log", old)
    inventory = {name: ["data", "log"] for name in ("old", "left", "right")}

    def move(to, source="old", ok=None, only="data,log"):
        return role("move", inventory, hosts=to, only=only, move_from=source, ok=ok)

    assert all("left, right each list it" in each for each in messages(move("left,right", ok=False)).values())
    assert not project.writes

    both = threading.Barrier(2)
    project.inject(method="POST", path="os-volume_attachments", times=2, before=lambda: both.wait(30))
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(move, ("left", "right")))
    assert holders(project) in [{"data": {winner}, "log": {winner}} for winner in (left, right)]

    winner, loser = ("left", "right") if holders(project)["data"] == {left} else ("right", "left")
    assert f'held by server "{winner}"; to take it, set stowage_move_from' in messages(move(loser, ok=False))[loser]
    move(loser, source=winner, ok=True)
    assert holders(project)["data"] == holders(project)["log"] == {left if loser == "left" else right}


def test_a_shared_volume_is_not_mounted_while_another_holder_cannot_be_asked(project, role, logins):
    db1, db2 = project.servers("db1", "db2")
    attached(project, "quorum", db1, db2, volume_type="multiattach")
    guest = logins.with_name("python")  # stands in for db1's modules, and shows no mount
    guest.write_text(f"#!/bin/sh\ncat >/dev/null\necho '{json.dumps({'devices': [{'mount': None}]})}'\n")
    guest.chmod(0o755)
    local = {"ansible_connection": "local", "ansible_become": False, "ansible_python_interpreter": str(guest)}
    mounted = MOUNTED | SHARED | {"mount_shared": True}
    inventory = {"db1": local | {"stowage_volumes": [mounted]}, "db2": [SHARED]}
    assert '"db2" holds it too and may have it mounted' in messages(role("provision", inventory, ok=False))["db1"]
    assert logins.read_text()
    inventory["db2"] = [mounted]
    assert "would also mount it" in messages(role("provision", inventory, hosts="db1", ok=False))["db1"]


def test_a_role_keeps_no_login_in_its_files(project, tmp_path):
    project.server("db1")
    found = []

    def search():
        files = tmp_path.rglob("stowage-*")
        found.extend((path.name, project.cloud["auth"]["password"] in path.read_text()) for path in files)

    project.inject(method="POST", path="/volumes$", before=search)
    inventory = fleet("db1", stowage_volumes=[OWN], stowage_cloud=project.cloud)
    run_playbook(project, PROVISION, inventory=inventory, env={"ANSIBLE_LOCAL_TEMP": str(tmp_path)})
    assert [has_it for _name, has_it in found] == [False]
