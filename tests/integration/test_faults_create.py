"""One volume per name, and true verdicts, when Cinder or the wire misbehaves."""

from functools import partial

import pytest

from ansible_collections.stowage.openstack.plugins.module_utils._operations import claim, lease
from tests.integration.client import VIA, at_once
from tests.integration.states import posts
from tools.ansible_run import play, run_playbook, start_playbook

CREATE = {"method": "POST", "path": "/volumes$"}


def the_only_volume(project):
    (volume,) = project.volumes()
    assert (volume["status"], volume["metadata"]) == ("available", {})
    return volume["id"]


@pytest.mark.parametrize("loss", ["504", "reset", 8], ids=["504", "reset", "silence"])
def test_lost_reply_gives_one_volume(stowage, project, loss):
    project.inject(**CREATE, times=1, lose_reply=loss)
    # With these, the SDK by itself would send the POST again.
    cloud = project.cloud | {"connect_retries": 3, "status_code_retries": 3, "retriable_status_codes": [504]}
    result = stowage.volume(cloud=cloud, name="v", size=1, api_timeout=4)
    assert (result["changed"], result["volume"]["id"]) == (True, the_only_volume(project))
    assert len(posts(project, "/volumes")) == 1


def test_create_that_lands_after_the_client_gave_up_gives_one_volume(stowage, project):
    project.inject(**CREATE, times=1, delay_s=5)
    assert stowage.volume(name="v", size=1, api_timeout=3)["volume"]["id"] == the_only_volume(project)


@pytest.mark.parametrize("status", [429, 503, 500])
def test_create_that_did_not_act_is_sent_again(stowage, project, status):
    project.inject(**CREATE, times=2, status=status)
    assert stowage.volume(name="v", size=1)["volume"]["id"] == the_only_volume(project)


def test_lost_reply_to_the_commit(stowage, project):
    project.inject(method="DELETE", path="/metadata/", times=1, lose_reply="reset")
    assert stowage.volume(name="v", size=1)["volume"]["id"] == the_only_volume(project)


def test_rivals_all_get_one_volume(stowage, project):
    project.inject(**CREATE, delay_s=3)  # so that all have looked before any has created
    results = at_once(*[partial(stowage.volume, name="v", size=1)] * 5)
    assert {result["volume"]["id"] for result in results} == {the_only_volume(project)}
    assert [result["changed"] for result in results].count(True) == 1


def test_rivals_for_the_last_slot_of_the_quota(stowage, project):
    project.quota(volumes=1)
    project.inject(**CREATE, delay_s=3)
    results = at_once(*[partial(stowage.volume, name="v", size=1)] * 3)
    assert {result["volume"]["id"] for result in results} == {the_only_volume(project)}


def test_forks_all_get_one_volume(project):
    task = {"name": "create", "stowage.openstack.volume": {"name": "v", "size": 1}, "delegate_to": "localhost"}
    inventory = {"all": {"hosts": {f"host{number}": None for number in range(5)}}}
    finished = run_playbook(project, play(task, hosts="all"), inventory=inventory)
    assert [result["volume"]["id"] for result in finished.results("create")] == [the_only_volume(project)] * 5


def test_rerun_adopts_the_claim_of_a_killed_run(stowage, project, monkeypatch):
    project.inject(**CREATE, lose_reply=60)
    with start_playbook(project, play({"stowage.openstack.volume": {"name": "v", "size": 1}})):
        project.until(project.volumes)
    project.heal()
    assert "stowage:claim" in project.volumes()[0]["metadata"]
    if VIA == "library":
        monkeypatch.setattr(claim, "LEASE", 8)
        monkeypatch.setattr(lease, "LEASE", 8)
    assert stowage.volume(name="v", size=1)["volume"]["id"] == the_only_volume(project)


def test_rerun_after_a_timeout_picks_up_the_same_volume(stowage, project):
    project.knobs(create_s=14)
    (failure,) = stowage.failing("timeout").volume(name="v", size=1, timeout=9)["failures"]
    assert "to leave state creating" in failure["msg"]
    assert stowage.volume(name="v", size=1)["volume"]["id"] == failure["ids"]["volume_id"] == the_only_volume(project)


def test_claim_beside_a_volume_is_ignored_and_goes_with_it(stowage, project):
    volume = project.volume("v")
    project.volume("v", metadata={"stowage:claim": "dead"})
    assert stowage.volume(name="v")["volume"]["id"] == volume
    assert [each["id"] for each in stowage.volume_info(name="v")["volumes"]] == [volume]
    stowage.volume(name="v", state="absent")
    project.until(lambda: project.volumes() == [])


def test_name_being_deleted_is_waited_out(stowage, project):
    old = project.volume("v")
    project.knobs(delete_s=3)
    project.api.delete("volume", f"/volumes/{old}")
    assert old != stowage.volume(name="v", size=1)["volume"]["id"] == the_only_volume(project)


def test_volume_in_error_fails_every_caller_until_deleted(stowage, project):
    project.knobs(create_fail=3)
    first = stowage.failing("resource_error").volume(name="v", size=1)
    assert first["changed"]
    assert first["failures"][0]["request_id"].startswith("req-")
    assert first["failures"][0]["states"][-1] == "error"
    message = stowage.refusing("resource_error").volume(name="v", size=1)["msg"]
    assert message.count("Driver failed to create the volume") == message.count("schedule allocate volume") == 1
    stowage.volume(name="v", state="absent")
    stowage.volume(name="v", size=1)


@pytest.mark.parametrize("status", ["downloading", "some-future-state"])
def test_unfamiliar_passing_state_is_waited_out(stowage, project, status):
    volume = project.volume("v")

    def disguise(body):
        for each in body.get("volumes") or [body["volume"]]:
            each["status"] = status
        return body

    rule = project.inject(method="GET", path="/volumes/", times=3, edit_reply=disguise)
    assert stowage.volume(name=volume)["volume"]["status"] == "available"
    assert rule.hits == 3


@pytest.mark.parametrize(
    ("knobs", "wish", "code", "words"),
    [
        ({"extend_fail": 1}, {"size": 2}, "resource_error", "error_extending"),
        ({"extend_noroom": 1}, {"size": 2}, "rolled_back", "grow it to"),
        ({}, {"volume_type": "elsewhere", "retype": "in_place"}, "rolled_back", "`retype: migrate`"),
        ({"delete_fail": 1}, {"state": "absent"}, "resource_error", "error_deleting"),
        ({"delete_busy": 1}, {"state": "absent"}, "rolled_back", "back to available"),
    ],
    ids=["grow fails", "grow has no room", "retype needs a migration", "delete fails", "delete reverts"],
)
def test_change_that_fails_after_being_accepted(stowage, project, knobs, wish, code, words):
    project.volume("v", volume_type="fast")
    project.knobs(**knobs)
    assert words in stowage.failing(code).volume(name="v", **wish)["msg"]


def test_retype_may_migrate_when_told(stowage, project):
    project.volume("v", volume_type="fast")
    assert stowage.volume(name="v", volume_type="elsewhere", retype="migrate")["volume"]["volume_type"] == "elsewhere"


@pytest.mark.parametrize("wish", [{"size": 2}, {"state": "absent"}], ids=["grow", "delete"])
def test_lost_reply_to_a_change_is_looked_at_not_repeated(stowage, project, wish):
    project.volume("v")
    project.inject(method="DELETE" if "state" in wish else "POST", path="/volumes/", times=1, lose_reply="504")
    assert stowage.volume(name="v", **wish)["changed"]
    assert len(project.writes) == 1
    assert [volume["size"] for volume in project.volumes()] == ([] if "state" in wish else [2])


def test_grow_that_nova_fails_to_pass_on(stowage, project):
    project.attach(project.server("s"), project.volume("v"))

    def refuse(*_arguments, **_details):
        raise RuntimeError("no")

    project.hypervisor(refuse)
    assert "Nova failed" in stowage.failing("records_disagree").volume(name="v", size=2)["msg"]
