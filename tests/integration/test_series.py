"""Series of snapshots and backups among rivals, slow storage, lost replies and chains."""

from functools import partial

import pytest

from tests.integration.client import at_once
from tests.integration.states import call, copies, names, take

NIGHTLY = {"metadata": {"stowage:series": "nightly"}}
both_nouns = pytest.mark.parametrize("noun", ["snapshot", "backup"])


def members(project, noun, volume, *ages):
    """One for each age in days, named after it."""
    for days in ages:
        project.age(take(project, noun, volume, name=f"{days} days", **NIGHTLY), days=days)


def left(project, noun):
    return sorted(names(copies(project, noun)))


@both_nouns
def test_rivals_in_one_series_leave_as_many_as_keep_says(stowage, project, noun):
    members(project, noun, project.volume("v"), 3, 2, 1)
    project.inject(method="POST", path=f"/{noun}s$", delay_s=3)
    results = at_once(*[partial(call, stowage, noun, volume="v", name="new", series="nightly", keep=3)] * 3)
    assert left(project, noun) == ["1 days", "2 days", "new"]
    assert len({result[noun]["id"] for result in results}) == 1


def test_age_is_that_of_the_data(stowage, project):
    volume = project.volume("v")
    project.age(take(project, "snapshot", volume, name="ancient"), days=90)
    members(project, "backup", volume, 1)
    wish = {"volume": "v", "snapshot": "ancient", "name": "new", "series": "nightly", "keep": 1}
    assert stowage.check.volume_backup(**wish)["pruned"] == stowage.volume_backup(**wish)["pruned"] == []
    assert names(stowage.volume_backup_info(volume="v")["volume_backups"]) == ["1 days", "new"]


@both_nouns
@pytest.mark.parametrize("fails", [True, False])
def test_deletion_whose_reply_is_lost_is_judged_by_its_outcome(stowage, project, noun, fails):
    members(project, noun, project.volume("v"), 1)
    project.knobs(**{f"{noun}_delete_s": 2, f"{noun}_delete_fail": int(fails)})
    project.inject(method="DELETE", path=f"/{noun}s/", times=1, lose_reply="504")
    result = call(stowage, noun, volume="v", name="new", series="nightly", keep=1)
    assert (names(result["pruned"]), names(result["not_pruned"])) == (([], ["1 days"]) if fails else (["1 days"], []))
    assert left(project, noun) == ["1 days"] * fails + ["new"]


def test_deletion_that_outlasts_the_timeout_is_not_called_done(stowage, project):
    members(project, "snapshot", project.volume("v"), 1)
    stowage.volume_snapshot(volume="v", name="new", series="nightly")
    project.knobs(snapshot_delete_s=30)
    result = stowage.failing("timeout").volume_snapshot(volume="v", name="new", series="nightly", keep=1, timeout=8)
    assert (result["pruned"], names(result["not_pruned"])) == ([], ["1 days"])


def test_rerun_takes_up_the_backup_that_is_still_running(stowage, project):
    members(project, "backup", project.volume("v"), 2, 1)
    project.knobs(backup_s=25)
    wish = {"volume": "v", "series": "nightly", "keep": 2}
    running = stowage.failing("timeout").volume_backup(**wish, timeout=12)["backup"]
    result = stowage.volume_backup(**wish)
    assert (result["backup"]["id"], names(result["pruned"])) == (running["id"], ["2 days"])
    assert "starts no other" in result["warnings"][0]
    assert left(project, "backup") == ["1 days", running["name"]]


def test_run_that_times_out_prunes_by_the_backups_that_have_finished(stowage, project):
    members(project, "backup", project.volume("v"), 4, 3, 2, 1)
    project.knobs(backup_s=40)
    result = stowage.failing("timeout").volume_backup(volume="v", name="new", series="nightly", keep=2, timeout=18)
    assert names(result["pruned"]) == ["3 days", "4 days"]
    assert left(project, "backup") == ["1 days", "2 days", "new"]


def test_chains_start_again_so_that_old_ones_can_go(stowage, project):
    project.volume("v")
    kinds, counts = "", []
    for night in range(8):
        wish = {"name": f"night {night}", "series": "nightly", "keep": 2, "incremental": True, "full_every": "3"}
        result = stowage.volume_backup(volume="v", **wish)
        kinds += "i" if result["backup"]["is_incremental"] else "F"
        counts.append(len(copies(project, "backup")))
        assert night == 0 or result["warnings"] == []
    assert (kinds, counts) == ("FiiFiiFi", [1, 2, 3, 4, 2, 3, 4, 2])


def test_a_grow_or_a_failure_starts_a_new_chain(stowage, project):
    project.volume("v")

    def is_incremental(name, client=stowage):
        return client.volume_backup(volume="v", name=name, incremental=True)["backup"]["is_incremental"]

    assert [is_incremental("1"), is_incremental("2")] == [False, True]
    stowage.volume(name="v", size=2)
    assert not is_incremental("3")
    project.knobs(backup_fail=1)
    assert is_incremental("4", stowage.failing("resource_error"))
    assert not is_incremental("5")


def test_snapshots_that_an_image_boots_from_stay(stowage, project):
    volume = project.volume("root")
    snapshot = take(project, "snapshot", volume, name="for the image", **NIGHTLY)
    mapping = f'[{{"snapshot_id": "{snapshot}", "source_type": "snapshot", "boot_index": 0}}]'
    image = project.api.post("image", "/images", json={"name": "golden", "block_device_mapping": mapping})["id"]
    assert "golden" in stowage.refusing("in_use").volume(name="root", state="absent", cascade=True)["msg"]
    stowage.refusing("in_use").volume_snapshot(name=snapshot, state="absent")
    project.age(snapshot, days=1)
    (held,) = stowage.volume_snapshot(volume="root", name="new", series="nightly", keep=1)["not_pruned"]
    assert image in held["reason"]
    project.api.delete("image", f"/images/{image}")
    stowage.volume(name="root", state="absent", cascade=True)


def test_volume_that_cinder_left_backing_up_is_named_as_stuck(stowage, project):
    project.set_status(project.volume("v"), "backing-up")
    assert (
        "reset its state" in stowage.refusing("needs_a_person").volume_backup(volume="v", name="b", timeout=24)["msg"]
    )
