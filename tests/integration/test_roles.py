"""The roles' cloud halves, with no guest to log in to. tests/guest has the rest."""

import pytest

from tests.integration.fleets import MOUNTED, NO_LOGIN, SHARED, attached, devices, holders, listed, messages
from tools.ansible_run import play, run_playbook


def test_provision_takes_raw_volumes_from_nothing_to_attached_with_no_login(project, role, logins):
    db1, db2 = project.servers("db1", "vm-2")
    inventory = {
        "db1": [{"name": "db1-data", "size": "2", "tag": "data"}, SHARED],
        "db2": {"openstack": {"id": db2}, "stowage_volumes": [SHARED]},
        "web": {},
    }
    blank = {"hosts": "", "only": "", "cloud": "", "server": None, "delegate": "", "timeout": None}
    variables = blank | {"volume_defaults": {"volume_type": "fast", "fstype": "xfs"}}

    assert role("provision", inventory, check=True, **variables).changed
    assert not project.writes

    first = role("provision", inventory, **variables)
    assert holders(project) == {"db1-data": {db1}, "quorum": {db1, db2}}
    (data,) = project.volumes("db1-data")
    assert (data["size"], data["volume_type"]) == (2, "fast")
    assert len(project.logins) == 1
    assert devices(first)["db1"]["db1-data"]["volume_id"] == data["id"]
    assert devices(first)["web"] == {}

    inventory["db1"].pop()  # an entry that is removed removes nothing
    assert not role("provision", inventory, **variables).changed
    assert not project.writes
    assert not logins.read_text()


def test_provision_refuses_each_hosts_mistake_before_any_write(project, role):
    project.server("shared")
    project.volume("quorum", volume_type="multiattach")
    inventory = {
        "no-server": [{"name": "a", "size": 1}],
        "typo": [{"name": "b", "size": 1, "mountpoint": "/srv"}],
        "shared": [SHARED | {"mount": "/srv/quorum"}],
    }
    told = messages(role("provision", inventory, ok=False))
    assert 'no server "no-server"' in told["no-server"]
    assert told["typo"].endswith("there is no option `mountpoint`; the nearest is `mount`.")
    assert '"quorum" is multiattach' in told["shared"]
    assert not project.writes


def test_check_mode_allows_for_a_server_that_is_yet_to_be_made(project, role, logins):
    playbook = play(hosts="all", vars={"stowage_volumes": [MOUNTED]}, roles=["stowage.openstack.provision"])
    inventory = {"all": {"hosts": {"db1": {"ansible_ssh_executable": "/bin/false"}}}}
    assert run_playbook(project, playbook, inventory=inventory, check=True).changed
    # The playbook has no earlier task that could make it.
    assert 'no server "db1"' in role("provision", {"db1": [MOUNTED]}, check=True, ok=False).output
    assert not project.writes
    assert not logins.read_text()


def test_release_acts_on_the_names_given_and_deletes_only_when_told(project, role):
    db1, db2 = project.servers("db1", "db2")
    attached(project, "a", db1), attached(project, "b", db1), attached(project, "c", db2)
    project.volume("unlisted")
    inventory = {"db1": ["a", "b"], "db2": ["c"]}

    assert "`stowage_only` is not set" in role("release", inventory, only=" ", ok=False).output
    assert len(role("release", inventory, only="a", release_delete="yes", check=True).changed) == 1
    assert not project.writes

    role("release", inventory, only="a\nc\n", release_delete="no")
    assert holders(project) == {"a": set(), "b": {db1}, "c": set(), "unlisted": set()}

    role("release", inventory, only="a, b, unlisted", release_delete="yes")
    assert holders(project) == {"c": set(), "unlisted": set()}
    assert not role("release", inventory, only="a, b, unlisted", release_delete="yes").changed


def test_release_keeps_what_may_be_mounted_on_a_host_that_it_cannot_reach(project, role):
    db1, db2, db3 = project.servers("db1", "db2", "db3")
    attached(project, "data", db1), attached(project, "forgotten", db2), attached(project, "raw", db3)
    inventory = {"db1": [MOUNTED], "db2": [], "db3": ["raw"]}
    told = messages(role("release", inventory, only="data,forgotten,raw", volume_defaults={}, ok=False))
    assert [told[host].partition(":")[0] for host in inventory] == [f"Can't reach {host}" for host in inventory]
    assert not project.writes

    inventory = {"db2": ["raw"], "db3": []}
    moving = {"hosts": "db2", "only": "raw", "move_from": "db3", "volume_defaults": {}}
    assert "set `stowage_move_stop_source`" in messages(role("move", inventory, ok=False, **moving))["db2"]
    assert not project.writes
    assert "db3 is stopped" in role("move", inventory, move_stop_source=True, **moving).output
    assert (holders(project)["raw"], project.show_server(db3)["status"]) == ({db2}, "SHUTOFF")


def test_move_checks_the_destination_and_the_source_first(project, role):
    old, _, locked = project.servers("old", "new", "locked")
    project.server_action(locked, {"lock": None})
    attached(project, "data", old)
    inventory = {"new": ["data"], "locked": ["data"], "absent": ["data"]}
    told = messages(role("move", inventory, only="data", ok=False))
    assert "set stowage_move_from" in told["new"]
    assert "is locked" in told["locked"]
    assert 'no server "absent"' in told["absent"]
    assert not project.writes


def test_move_resumes_and_leaves_a_shared_volumes_other_servers_alone(project, role):
    old, new, peer = project.servers("vm-old", "new", "peer")
    attached(project, "data", old), attached(project, "quorum", old, peer, volume_type="multiattach")
    inventory = {"old": {"stowage_server": "vm-old", "stowage_volumes": ["data", SHARED]}, "new": ["data", SHARED]}
    variables = {"only": "data,quorum", "move_from": "old", "move_stop_source": ""}

    assert role("move", inventory, check=True, **variables).changed
    assert not project.writes

    project.inject(method="POST", path="os-volume_attachments", status=403)
    role("move", inventory, ok=False, **variables)
    assert holders(project) == {"data": set(), "quorum": {peer}}

    project.heal()
    role("move", inventory, **variables)
    assert holders(project) == {"data": {new}, "quorum": {new, peer}}
    assert project.show_server(old)["status"] == "ACTIVE"


def test_move_takes_a_volume_that_a_deleted_server_still_holds(project, role):
    old, new = project.servers("old", "new")
    volume_id = project.volume("data")
    project.delete_server(old)
    record = {"attachment": {"volume_uuid": volume_id, "instance_uuid": old}}
    project.api.post("volume", "/attachments", json=record, version="3.44")
    role("move", {"new": ["data"]}, only="data")
    assert holders(project) == {"data": {new}}


def test_snapshot_keeps_each_schedule_and_copies_a_shared_volume_once(project, role, logins):
    db1, db2 = project.servers("db1", "db2")
    data, log = attached(project, "data", db1), attached(project, "log", db1)
    quorum = attached(project, "quorum", db1, db2, volume_type="multiattach")
    shared = SHARED | {"snapshot": {"series": "nightly", "taken_by": "db2"}}
    own = [
        {"name": "data", "snapshot": {"series": "nightly", "keep": "1"}},
        {"name": "log", "backup": {"series": "weekly", "keep": 1}},
    ]
    inventory = {"db1": [*own, shared], "db2": [shared]}

    assert role("snapshot", inventory, check=True).changed
    assert not project.writes

    role("snapshot", inventory, snapshot_series="", snapshot_freeze_timeout=None)
    first = {snapshot["volume_id"]: snapshot["id"] for snapshot in listed(project, "snapshots")}
    assert first.keys() == {data, quorum}
    (backup,) = listed(project, "backups")
    assert (backup["volume_id"], backup["status"]) == (log, "available")
    assert backup["snapshot_id"]

    role("snapshot", inventory, snapshot_series="nightly")
    snapshots = listed(project, "snapshots")
    assert sorted(snapshot["volume_id"] for snapshot in snapshots) == sorted([data, quorum, quorum])
    assert first[data] not in {snapshot["id"] for snapshot in snapshots}
    assert listed(project, "backups") == [backup]
    assert not logins.read_text()


def messages_of(finished):
    return {task["result"]["msg"] for task in finished.failed}


def test_an_entry_with_an_id_is_bound_and_renamed_and_never_created(project, role):
    db1, _ = project.servers("db1", "db2")
    first, second = project.volume("twin"), project.volume("twin")
    gone = {"id": "00000000-0000-4000-8000-000000000000", "name": "gone", "size": 1}
    inventory = {"db1": [{"id": first, "name": "data"}, {"id": second.upper()}], "db2": [gone]}
    finished = role("provision", inventory, ok=False)
    assert [(task["host"], task["result"]["failures"][0]["code"]) for task in finished.failed] == [("db2", "not_found")]
    assert devices(finished)["db1"].keys() == {"data", second}
    assert holders(project) == {"data": {db1}, "twin": {db1}}

    role("release", inventory, only=second, release_delete=True)
    assert holders(project) == {"data": {db1}}


def test_the_roles_work_when_ansible_masks_part_of_a_name(project, role, logins):
    password = project.cloud["auth"]["password"]
    old, new = project.servers(f"{password}-old", "new")
    entry = {"name": f"{password}-data", "size": 1, "snapshot": {"series": "nightly"}}
    inventory = {"old": {"stowage_server": f"{password}-old", "stowage_volumes": [entry]}}
    given = {"cloud": project.cloud, "only": entry["name"]}

    role("provision", inventory, **given)
    assert holders(project) == {entry["name"]: {old}}
    frozen = role("snapshot", inventory, volume_defaults={"freeze": True} | NO_LOGIN, ok=False, **given)
    assert [task["task"] for task in frozen.failed] == ["Freeze, take the snapshots and thaw"]  # no host can be reached
    role("move", inventory | {"new": [entry]}, move_from="old", **given)
    assert holders(project) == {entry["name"]: {new}}
    role("release", {"new": [entry]}, **given)
    assert holders(project) == {entry["name"]: set()}


@pytest.mark.parametrize(
    ("name", "variables", "told"),
    [
        ("provision", {"host": "db1"}, "no variable `stowage_host`; the nearest is `stowage_hosts`"),
        ("provision", {"hosts": "db11"}, "no host or group; the nearest is `db1`"),
        ("provision", {"hosts": "all:!db22"}, "no host or group; the nearest is `db2`"),
        ("provision", {"hosts": "db11", "args": ["--limit", "db2"]}, "no host or group"),
        ("provision", {"only": "data,logg"}, "no host of the play lists in `stowage_volumes`; the nearest is `log`"),
        ("release", {"only": "data,logg"}, "and there is no such volume"),
        ("release", {"only": "log", "hosts": "db1"}, "another server holds it"),
        ("move", {"only": "log", "move_from": "db2"}, "no host of the play but the source"),
        ("snapshot", {"snapshot_series": "nigthly"}, "the nearest is `nightly`"),
        ("snapshot", {"only": "log"}, "`backup` is text, which names a source"),
        ("provision", {"volumes": ["new"], "check": True}, 'no volume "new"; check the name, or give a `size`'),
        ("awx_setup", {"awx_slice": 2}, "the nearest is `stowage_awx_slices`"),
    ],
)
def test_a_typing_mistake_fails_in_one_sentence_before_any_write(project, role, name, variables, told):
    db1, db2 = project.servers("db1", "db2")
    attached(project, "data", db1), attached(project, "log", db2)
    inventory = {
        "db1": [{"name": "data", "size": 2, "snapshot": {"series": "nightly"}}],
        "db2": [{"name": "log", "size": 2, "backup": "nightly"}],
    }
    (message,) = messages_of(role(name, inventory, ok=False, **variables))
    assert told in message
    assert not project.writes


def test_a_mistyped_role_parameter_gets_our_message_and_shows_no_secret(project):
    mistakes = [
        {"stowage_cleanup_whole_project": True, "stowage_cleanup_minage": "90d"},
        {"stowage_cloud": [{"auth": {"password": "{{ 'hun' ~ 'ter2' }}"}}]},
        {"stowage_cloud": {"auth": {"password": "{{ 'hun' ~ 'ter2' }}", "username": "{{ undefined }}"}}},
    ]
    told = []
    for mistake in mistakes:
        playbook = play(roles=[{"role": "stowage.openstack.cleanup", **mistake}])
        finished = run_playbook(project, playbook, args=["-vvv"], ok=False)
        assert "hunter2" not in finished.output
        told += messages_of(finished)
    assert told[0].endswith("the nearest is `stowage_cleanup_min_age`.")
    assert all(message.startswith("Can't start: `stowage_cloud` can't be") for message in told[1:])
    assert not project.calls


@pytest.mark.parametrize(
    ("keywords", "args"), [({"serial": 1}, []), ({"strategy": "host_pinned"}, ["--limit", "db1,db2"])]
)
def test_a_name_that_only_some_hosts_list_is_no_mistake(project, keywords, args):
    project.servers("db1", "db2", "db3")
    variables = {
        "stowage_volumes": [{"name": "{{ inventory_hostname }}-data", "size": 1, "volume_type": "{{ omit }}"}],
        "stowage_only": "db2-data,db3-data",
        "stowage_cleanup_grace": "{{ another_role_would_define_this }}",
    }
    playbook = play(hosts="all", vars=variables, roles=["stowage.openstack.provision"], **keywords)
    finished = run_playbook(project, playbook, inventory="all: {hosts: {db1: {}, db2: {}, db3: {}}}", args=args)
    assert holders(project).keys() == ({"db2-data"} if args else {"db2-data", "db3-data"})
    assert "mistyped" not in finished.output


def test_a_slice_of_an_awx_job_may_lack_the_hosts_and_the_names(project, role):
    sliced = ["-e", "awx_job_template_name=release awx_workflow_job_name=release"]
    project.server("db1")
    assert not role("release", {"db1": ["data"]}, hosts="db1,db2", only="log", args=sliced).changed


@pytest.mark.parametrize("group", ["stowage.openstack.all", "openstack.cloud.openstack"])
def test_module_defaults_apply_inside_the_roles_unless_a_variable_is_set(project, group):
    server = project.server("localhost")
    variables = {"stowage_volumes": [{"name": "data", "size": 1}], "stowage_cleanup_report_only": True}
    playbook = play(
        roles=["stowage.openstack.provision", "stowage.openstack.cleanup"],
        vars=variables | {"stowage_cloud": " "},
        module_defaults={f"group/{group}": {"cloud": project.cloud}},
    )
    run_playbook(project, playbook, env={"OS_CLOUD": "another"})
    assert holders(project) == {"data": {server}}
    assert "elsewhere" in run_playbook(project, playbook, extra_vars={"stowage_cloud": "elsewhere"}, ok=False).output
