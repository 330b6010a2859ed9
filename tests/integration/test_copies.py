"""Snapshots, backups, their retention, and restores."""

import openstack
import pytest

from tests.integration.releases import is_train
from tests.integration.states import call, copies, names, take


@pytest.fixture(params=["snapshot", "backup"])
def noun(request):
    return request.param


def test_life_of_a_copy(stowage, project, noun):
    project.volume("v")
    result = call(stowage.converging, noun, volume="v", name="c", description="d", metadata={"a": "1", "b": "1"})
    assert result[noun] == result[f"volume_{noun}"]
    with openstack.connect(**project.cloud) as connection:
        assert result[noun] == getattr(connection.block_storage, f"get_{noun}")(result[noun]["id"]).to_dict(
            computed=False
        )

    updated = call(stowage.converging, noun, volume="v", name="c", description="e", metadata={"a": None, "c": 2})[noun]
    assert (updated["id"], updated["description"]) == (result[noun]["id"], "e")
    origin = {"stowage:volume": "v", "stowage:volume_type": "__DEFAULT__"}
    assert updated["metadata"] == {"b": "1", "c": "2", "stowage:set": result[noun]["metadata"]["stowage:set"], **origin}
    call(stowage.converging, noun, name="c", state="absent")
    assert copies(project, noun) == []


def test_one_name_serves_many_volumes(stowage, project, noun):
    ids = [project.volume(name) for name in "ab"]
    call(stowage, noun, volume="a", name="nightly")
    result = call(stowage.converging, noun, volumes=["b", "a"], name="nightly")
    assert [copy["volume_id"] for copy in result[f"{noun}s"]] == ids[::-1]
    call(stowage.refusing("ambiguous_name"), noun, name="nightly", state="absent")
    call(stowage.refusing("invalid_option"), noun, name="nightly", volume=" ", state="absent")
    call(stowage.converging, noun, name="nightly", volume="a", state="absent")
    assert [copy["volume_id"] for copy in copies(project, noun)] == ids[1:]


def test_attached_volume_needs_force(stowage, project, noun):
    project.attach(project.server("s"), project.volume("v"))
    call(stowage.refusing("in_use"), noun, volume="v", name="c")
    assert call(stowage, noun, volume="v", name="c", force=True)[noun]["status"] == "available"


def test_lost_reply_gives_one_copy(stowage, project, noun):
    project.volume("v")
    project.inject(method="POST", path=f"/{noun}s$", times=1, lose_reply="504")
    result = call(stowage, noun, volume="v", name="c")
    assert (result["changed"], [result[noun]["id"]]) == (True, [copy["id"] for copy in copies(project, noun)])


def test_failed_copy_gives_the_reason_prunes_nothing_and_does_not_count(stowage, project, noun):
    project.volume("v")
    series = {"volume": "v", "series": "nightly"}
    project.age(call(stowage, noun, name="1", **series)[noun]["id"], days=1)
    project.knobs(**{f"{noun}_fail": 1})
    result = call(stowage.failing("resource_error"), noun, name="2", keep=1, **series)
    assert (result["changed"], result["pruned"], result[noun]["status"]) == (True, [], "error")
    again = call(stowage.refusing("resource_error"), noun, name="2", keep=1, **series)
    assert {"snapshot": "Snapshot failed to create", "backup": "injected"}[noun] in again["msg"]
    assert names(call(stowage, noun, name="3", keep=2, **series)["pruned"]) == ["2"]
    assert sorted(names(copies(project, noun))) == ["1", "3"]


def test_retention_touches_only_its_series_on_its_volume(stowage, project, noun):
    volume, other = project.volume("v"), project.volume("other")
    nightly = {"metadata": {"stowage:series": "nightly"}}
    for days in (9, 8, 3, 2):
        project.age(take(project, noun, volume, name=f"{days} days", **nightly), days=days)
    for owner, fields in ((other, nightly), (volume, {}), (volume, {"metadata": {"stowage:series": "weekly"}})):
        project.age(take(project, noun, owner, name="bystander", **fields), days=30)

    wish = {"volume": "v", "name": "new", "series": "nightly", "keep": 2, "keep_within": "7d"}
    assert names(call(stowage.check, noun, **wish)["pruned"]) == ["8 days", "9 days"]
    assert call(stowage, noun, **wish, wait=False)["pruned"] == []
    assert names(call(stowage.converging, noun, **wish)["pruned"]) == ["8 days", "9 days"]
    assert len(copies(project, noun)) == 6
    found = getattr(stowage, f"volume_{noun}_info")(volume="v", series="nightly")[f"volume_{noun}s"]
    assert names(found) == ["new", "2 days", "3 days"]


def test_series_without_a_name_takes_a_new_one(stowage, project):
    project.volume("v")
    assert stowage.volume_snapshot(volume="v", series="nightly")["snapshot"]["name"].startswith("nightly-20")
    stowage.refusing("invalid_option").volume_snapshot(volume="v", name="n", keep=3)
    stowage.refusing("invalid_option").volume_snapshot(volume="v", series="s", keep=0)
    stowage.refusing("invalid_option").volume_snapshot(volume="v", series="s", keep_within="1m")


def test_snapshots_that_cannot_go_are_reported(stowage, project):
    project.volume("v")
    series = {"volume": "v", "series": "s"}
    for name in ("parent", "one", "other"):
        stowage.volume_snapshot(name=name, **series)
    child = stowage.volume(name="child", snapshot="parent")["volume"]["id"]
    project.knobs(snapshot_delete_fail=1)
    result = stowage.volume_snapshot(name="new", keep=1, **series)
    # The two deletes run side by side, and the first to reach the storage fails.
    (pruned,), (failed, held) = names(result["pruned"]), names(result["not_pruned"])
    assert ({pruned, failed}, held) == ({"one", "other"}, "parent")
    assert child in result["not_pruned"][1]["reason"]
    assert "couldn't be pruned" in result["warnings"][0]


def test_chain_of_backups_goes_only_as_a_whole(stowage, project):
    project.volume("v")
    series = {"volume": "v", "series": "s", "keep": 1}
    assert "full backup" in stowage.volume_backup(name="full", incremental=True, **series)["warnings"][0]
    for client in (stowage.check, stowage):
        result = client.volume_backup(name="step", incremental=True, **series)
        assert (result["pruned"], names(result["not_pruned"])) == ([], ["full"])
    stowage.refusing("in_use").volume_backup(name="full", state="absent")
    for client in (stowage.check, stowage):
        assert names(client.volume_backup(name="next full", **series)["pruned"]) == ["step", "full"]


def test_backup_of_a_snapshot_outlives_the_volume(stowage, project):
    volume = project.volume("v")
    snapshot = take(project, "snapshot", volume, name="s")
    assert stowage.converging.volume_backup(volume="v", name="b", snapshot="s")["backup"]["snapshot_id"] == snapshot
    stowage.volume(name="v", state="absent", cascade=True)
    assert names(stowage.volume_backup_info(volume=volume)["volume_backups"]) == ["b"]
    assert names(stowage.volume_backup_info(volume="v")["volume_backups"]) == ["b"]
    project.volume("v")
    assert stowage.volume_backup_info(volume="v")["volume_backups"] == []
    stowage.converging.volume_backup(volume=volume, name="b", state="absent")


@pytest.mark.parametrize("loses_the_reply", [False, True])
def test_restore_makes_a_new_volume_without_our_keys(stowage, project, loses_the_reply):
    inherited = {"stowage:mark": "m", "stowage:protected": "true", "stowage:claim": "c", "team": "a", "tier": "1"}
    take(project, "backup", project.volume("source", size=2, metadata=inherited | {"drop": "x"}), name="b")
    project.knobs(restore_s=1)
    project.inject(method="POST", path="/volumes$", times=int(loses_the_reply), lose_reply="504")
    wish = {"name": "restored", "backup": "b", "metadata": {"tier": "2", "drop": None}}
    volume = stowage.converging.volume(**wish, wait=False)["volume"]
    if not is_train(project):  # which doesn't note the source
        assert volume["metadata"].pop("src_backup_id")
    assert (volume["size"], volume["status"], volume["metadata"]) == (2, "available", {"team": "a", "tier": "2"})
    assert len(project.volumes()) == 2


def test_restores_of_one_backup_take_turns_and_a_failed_one_fails(stowage, project):
    take(project, "backup", project.volume("source"), name="b")
    project.knobs(restore_s=1)
    assert {volume["status"] for volume in stowage.volume(backup="b", volumes=["x", "y"])["volumes"]} == {"available"}
    project.knobs(restore_fail=1)
    stowage.failing("resource_error").volume(name="z", backup="b")
