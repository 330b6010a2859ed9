"""Attached means that both services agree, whatever Nova or the wire does."""

from functools import partial

import pytest

from tests.integration.client import at_once
from tests.integration.releases import skip_on_train
from tests.integration.states import (
    act_on,
    attach_in_cinder_only,
    attach_to_deleted_server,
    held_by,
    posts,
    records,
    reserve_for_nobody,
    shelve,
)
from tools.ansible_run import play, run_playbook

ATTACH = {"method": "POST", "path": "/os-volume_attachments$"}


@pytest.fixture
def pair(project):
    return project.server("s"), project.volume("v")


@pytest.mark.parametrize("seconds", [0, 2], ids=["between two polls", "slowly"])
def test_rolled_back_attach(stowage, project, pair, seconds):
    project.knobs(attach_fail=1, attach_s=seconds)
    result = stowage.failing("rolled_back").server_volume(server="s", volume="v")
    (failure,) = result["failures"]
    assert not result["changed"]
    (action, _create) = project.api.get("compute", f"/servers/{pair[0]}/os-instance-actions")["instanceActions"]
    assert failure["request_id"] == action["request_id"]
    assert failure["ids"] == {"server_id": pair[0], "volume_id": pair[1]}
    assert all(words in failure["msg"] for words in ("rolled back", "compute_attach_volume", action["request_id"]))
    stowage.server_volume(server="s", volume="v")


def test_rolled_back_second_attach_of_a_shared_volume(stowage, project):
    first, _second = project.servers("first", "second")
    volume = project.volume("v", volume_type="multiattach")
    project.attach(first, volume)
    project.knobs(attach_fail=1)
    assert "is in-use" in stowage.failing("rolled_back").server_volume(server="second", volume="v")["msg"]
    assert held_by(project, volume) == {first}


def test_rolled_back_detach(stowage, project, pair):
    project.attach(*pair)
    project.knobs(detach_fail=1)
    result = stowage.failing("rolled_back").server_volume(server="s", volume="v", state="absent")
    assert "compute_detach_volume" in result["msg"]


def test_rollbacks_are_seen_on_a_cloud_that_keeps_no_actions(stowage, project, pair):
    project.inject(path="/os-instance-actions/", status=404, body={"itemNotFound": {"message": "no"}})
    project.knobs(attach_fail=1, detach_fail=1)
    stowage.failing("rolled_back").server_volume(server="s", volume="v")
    stowage.server_volume(server="s", volume="v")
    stowage.failing("rolled_back").server_volume(server="s", volume="v", state="absent")


def test_one_rollback_does_not_stop_the_list(stowage, project, pair):
    other = project.volume("w")
    project.knobs(attach_fail=1)
    result = stowage.failing("rolled_back").server_volume(server="s", attachments=["v", "w"])
    assert [outcome["outcome"] for outcome in result["outcomes"]] == ["failed", "changed"]
    assert (result["changed"], held_by(project, other)) == (True, {pair[0]})


def test_waits_for_a_building_server_and_a_volume_being_created(stowage, project):
    project.knobs(boot_s=3, create_s=5)
    server, volume = project.server("s", wait=False), project.volume("v", wait=False)
    stowage.server_volume(server="s", volume="v")
    assert held_by(project, volume) == {server}
    assert len(project.writes) == 1


def test_controllers_take_turns_on_a_shared_volume(stowage, project):
    servers = project.servers("a", "b", "c", "d")
    volume = project.volume("v", volume_type="multiattach")
    project.knobs(attach_s=0.5, detach_s=0.5)
    at_once(*(partial(stowage.server_volume, server=server, volume="v") for server in servers))
    assert held_by(project, volume) == set(servers)
    at_once(*(partial(stowage.server_volume, server=server, volume="v", state="absent") for server in servers))
    assert (held_by(project, volume), project.show_volume(volume)["status"]) == (set(), "available")


def test_forks_take_turns_on_a_shared_volume(project):
    servers = project.servers("a", "b", "c")
    volume = project.volume("v", volume_type="multiattach")
    project.knobs(attach_s=0.5)
    task = {"stowage.openstack.server_volume": {"server": "{{ inventory_hostname }}", "volume": "v"}}
    inventory = {"all": {"hosts": dict.fromkeys("abc")}}
    run_playbook(project, play(task | {"delegate_to": "localhost"}, hosts="all"), inventory=inventory)
    assert held_by(project, volume) == set(servers)


def test_identical_attaches_at_once_all_succeed(stowage, project, pair):
    project.inject(**ATTACH, delay_s=1)
    at_once(*[partial(stowage.server_volume, server="s", volume="v")] * 3)
    assert held_by(project, pair[1]) == {pair[0]}


def test_lost_replies_are_looked_at_not_repeated(stowage, project, pair):
    project.knobs(attach_s=1, detach_s=1)
    project.inject(**ATTACH, lose_reply="reset")
    project.inject(method="DELETE", lose_reply="504")
    assert stowage.server_volume(server="s", volume="v")["changed"]
    assert held_by(project, pair[1]) == {pair[0]}
    assert stowage.server_volume(server="s", volume="v", state="absent")["changed"]
    assert (held_by(project, pair[1]), len(project.writes)) == (set(), 2)


def test_record_only_in_cinder(stowage, project, pair):
    attach_in_cinder_only(project, pair[1], pair[0])
    for state in ("present", "absent"):
        result = stowage.refusing("records_disagree").server_volume(server="s", volume="v", state=state)
        assert f"volume attachment delete {records(project)[0]['id']}" in result["msg"]


def test_record_only_in_nova(stowage, project, pair):
    project.attach(*pair)
    project.admin.post(
        "volume",
        f"/volumes/{pair[1]}/action",
        json={"os-reset_status": {"status": "available", "attach_status": "detached"}},
    )
    for state in ("present", "absent"):
        result = stowage.refusing("records_disagree").server_volume(server="s", volume="v", state=state)
        assert "Nova lists" in result["msg"]
    skip_on_train(project, "Nova doesn't look for its own record on another server before an attach")
    project.server("other")
    assert pair[0] in stowage.failing("records_disagree").server_volume(server="other", volume="v")["msg"]


def test_holder_that_was_deleted_is_named_and_can_be_removed(stowage, project, pair):
    deleted = attach_to_deleted_server(project, pair[1])
    assert f"`server: {deleted}`" in stowage.refusing("stale_attachment").server_volume(server="s", volume="v")["msg"]
    stowage.converging.server_volume(server=deleted, volume="v", state="absent")
    stowage.server_volume(server="s", volume="v")


def test_leftover_reservation_is_named_but_not_removed_without_proof(stowage, project, pair):
    record = reserve_for_nobody(project, pair[1])
    assert record["id"] in stowage.refusing("stale_attachment").server_volume(server="s", volume="v")["msg"]
    stowage.refusing("stale_attachment").server_volume(server=record["instance"], volume="v", state="absent")


def test_attaching_with_no_record(stowage, project, pair):
    act_on(project, pair[1], "os-reserve")
    assert "no attachment" in stowage.refusing("stale_attachment").server_volume(server="s", volume="v")["msg"]


def test_states_that_need_a_person_fail_at_once(stowage, project, pair):
    locked, suspended, shelved = project.servers("locked", "suspended", "shelved")
    project.server_action(locked, {"lock": None})
    project.server_action(suspended, {"suspend": None}, until="SUSPENDED")
    project.attach(shelved, project.volume("held"))
    shelve(project, shelved)
    project.set_status(project.volume("broken"), "error")
    project.api.post("volume", "/os-volume-transfer", json={"transfer": {"volume_id": project.volume("leaving")}})
    cases = [
        ("server_locked", "locked", "v"),
        ("needs_a_person", "suspended", "v"),
        ("held_elsewhere", "s", "held"),
        ("resource_error", "s", "broken"),
        ("needs_a_person", "s", "leaving"),
    ]
    for code, server, volume in cases:
        stowage.refusing(code).server_volume(server=server, volume=volume)


@pytest.mark.parametrize(
    ("code", "status", "text"),
    [
        (
            "wrong_zone",
            400,
            "Invalid volume: Instance I and volume V are not in the same availability_zone. Instance is in a.",
        ),
        (
            "disk_limit",
            403,
            "The maximum allowed number of disk devices (26) to attach to a single instance has been exceeded.",
        ),
    ],
)
def test_lasting_refusals_are_not_retried(stowage, project, pair, code, status, text):
    project.inject(**ATTACH, status=status, body={"badRequest": {"message": text}})
    assert not stowage.failing(code).server_volume(server="s", volume="v")["changed"]
    assert len(posts(project, "os-volume_attachments")) == 1
