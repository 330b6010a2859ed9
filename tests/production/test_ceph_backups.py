"""Cinder's Ceph driver has one image for all backups of a volume's snapshots. No good backup may lose its data."""

import os
from functools import partial

import pytest

from tests.integration.client import at_once
from tests.integration.states import copies, names, take

NIGHTLY = {"metadata": {"stowage:series": "nightly"}}


@pytest.fixture
def volume(project):
    return project.volume("v", metadata={"team": "db"})


def snapshot_of_new_data(project, volume, name):
    project.write(volume, os.urandom(4096))
    return take(project, "snapshot", volume, name=name), project.checksum(volume)


def restored(stowage, project, backup):
    volume = stowage.volume(name=f"from {backup}", backup=backup)["volume"]
    assert volume["metadata"].keys() - {"src_backup_id"} == {"team"}
    return project.checksum(volume["id"])


def good_then_failed(project, volume):
    """What two nights of backups straight from snapshots leave."""
    first, checksum = snapshot_of_new_data(project, volume, "1")
    good = take(project, "backup", volume, name="good", snapshot_id=first, **NIGHTLY)
    second, _checksum = snapshot_of_new_data(project, volume, "2")
    failed = take(project, "backup", volume, name="failed", snapshot_id=second, **NIGHTLY)
    assert {each["id"]: each["status"] for each in copies(project, "backup")} == {good: "available", failed: "error"}
    project.age(good, days=2), project.age(failed, days=1)
    return good, checksum


def test_failed_backup_stays_for_as_long_as_the_good_one_that_it_would_destroy(stowage, project, volume):
    good, checksum = good_then_failed(project, volume)
    for where in ({}, {"volume": "v"}):
        assert good in stowage.refusing("in_use").volume_backup(name="failed", state="absent", **where)["msg"]

    series = {"volume": "v", "series": "nightly", "keep": 2}
    _snapshot, third_checksum = snapshot_of_new_data(project, volume, "3")
    third = stowage.converging.volume_backup(name="third", snapshot="3", **series)
    assert (third["pruned"], names(third["not_pruned"])) == ([], ["failed"])
    assert restored(stowage, project, good) == checksum

    project.age(good, hours=1)  # the restore has made it look new
    snapshot_of_new_data(project, volume, "4")
    assert names(stowage.volume_backup(name="fourth", snapshot="4", **series)["pruned"]) == ["failed", "good"]
    assert restored(stowage, project, third["backup"]["id"]) == third_checksum


def test_incremental_backup_never_builds_on_the_shared_image(stowage, project, volume):
    _snapshot, checksum = snapshot_of_new_data(project, volume, "1")
    first = stowage.volume_backup(volume="v", name="first", snapshot="1")["backup"]["id"]
    assert not stowage.volume_backup(volume="v", name="second", incremental=True)["backup"]["is_incremental"]
    assert restored(stowage, project, first) == checksum


def test_rivals_share_one_backup_of_a_clone_and_leave_no_clone(stowage, project, volume):
    take(project, "backup", volume, name="first")
    _snapshot, checksum = snapshot_of_new_data(project, volume, "s")
    results = at_once(*[partial(stowage.volume_backup, volume="v", name="b", snapshot="s")] * 3)
    (backup,) = {result["backup"]["id"] for result in results}
    assert (sorted(names(copies(project, "backup"))), names(project.volumes())) == (["b", "first"], ["v"])
    assert restored(stowage, project, backup) == checksum

    stowage.volume(name="v", state="absent", cascade=True)
    assert names(stowage.volume_backup_info(volume=volume)["volume_backups"]) == ["b", "first"]
    stowage.converging.volume_backup(volume=volume, name="b", state="absent")


def test_clone_that_a_run_left_is_deleted_by_the_next(stowage, project, volume):
    take(project, "backup", volume, name="first")
    snapshot_of_new_data(project, volume, "s")
    project.inject(method="DELETE", path=r"/volumes/[^/]*$", times=1, status=403)
    assert "temporary volume" in stowage.volume_backup(volume="v", name="b", snapshot="s")["warnings"][0]
    stowage.volume_backup(volume="v", name="c", snapshot="s")
    assert names(project.volumes()) == ["v"]


@pytest.mark.parametrize("quota", [{"volumes": 1}, {"backups": 1}], ids=str)
def test_too_little_quota_leaves_no_clone(stowage, project, volume, quota):
    take(project, "backup", volume, name="first")
    snapshot_of_new_data(project, volume, "s")
    project.quota(**quota)
    message = stowage.failing("quota_exceeded").volume_backup(volume="v", name="b", snapshot="s")["msg"]
    assert (("temporary clone" in message), names(project.volumes())) == ("volumes" in quota, ["v"])


def test_clone_goes_although_its_backup_ends_between_two_reads(stowage, project, volume):
    take(project, "backup", volume, name="shows the driver")
    snapshot_of_new_data(project, volume, "1")
    project.knobs(backup_s=16)
    project.inject(method="GET", path="/backups/[0-9a-f-]{36}$", delay_s=3)
    stowage.volume_backup(volume="v", name="staged", snapshot="1")
    assert names(project.volumes()) == ["v"]
