"""Whatever copies or moves a volume, its bytes arrive."""

import pytest

from tests.integration.states import copies, held_by
from tests.production.data import restored_checksums, scribble


@pytest.fixture(params=["detached", "attached"])
def data(request, project, stowage):
    """The id of a volume named `data`."""
    volume_id = stowage.volume(name="data", size=1)["volume"]["id"]
    if request.param == "attached":
        stowage.server_volume(server=project.server("db"), volume="data")
    return volume_id


def back_up(stowage, name, **options):
    return stowage.volume_backup(volume="data", name=name, force=True, **options)["backup"]


def test_a_clone_has_the_bytes_of_its_moment_and_outlives_its_source(project, stowage, data):
    then = scribble(project, data, "then")
    wishes = [{"name": "same", "volume": "data"}, {"name": "larger", "volume": "data", "size": 2}]
    same, larger = (volume["id"] for volume in stowage.volume(volumes=wishes)["volumes"])
    now = scribble(project, data, "now")
    assert [project.checksum(volume) for volume in (same, larger)] == [then, then]

    changed = scribble(project, larger, "clone", size=2)
    assert project.checksum(data) == now
    for server in held_by(project, data):
        stowage.server_volume(server=server, volume="data", state="absent")
    stowage.volume(name="data", state="absent")
    assert [project.checksum(volume) for volume in (same, larger)] == [then, changed]


def test_each_snapshot_gives_a_volume_with_the_bytes_of_its_moment(project, stowage, data):
    checksums = {}
    for name in ("first", "second"):
        checksums[name] = scribble(project, data, name)
        stowage.volume_snapshot(volume="data", name=name, force=True)
    scribble(project, data, "now")
    made = stowage.volume(volumes=[{"name": name, "snapshot": name} for name in checksums])["volumes"]
    assert {volume["name"]: project.checksum(volume["id"]) for volume in made} == checksums


def test_pruning_a_snapshot_takes_nothing_from_a_volume_that_was_made_from_it(project, stowage):
    data = project.volume("data")
    then = scribble(project, data, "then")
    stowage.volume_snapshot(volume="data", name="old", series="nightly", keep=1)
    made = stowage.volume(name="made", snapshot="old")["volume"]["id"]
    scribble(project, data, "now")
    stowage.volume_snapshot(volume="data", name="new", series="nightly", keep=1)
    assert project.checksum(made) == then


def test_full_and_incremental_backups_restore_to_the_bytes_of_their_moments(project, stowage, data, store):
    checksums, backups = [], []
    for number in range(3):
        checksums.append(scribble(project, data, number))
        backups.append(back_up(stowage, f"backup-{number}", is_incremental=True))
    assert [backup["is_incremental"] for backup in backups] == [False, True, True]
    now = scribble(project, data, "now")
    assert restored_checksums(stowage, [backup["id"] for backup in backups]) == checksums
    assert project.checksum(data) == now


def test_a_backup_outlives_its_volume_and_restores_into_a_larger_one(project, stowage, store):
    then = scribble(project, project.volume("data"), "then")
    back_up(stowage, "last")
    stowage.volume(name="data", state="absent")
    restored = stowage.volume(name="data", backup="last", size=2)["volume"]
    assert (restored["size"], project.checksum(restored["id"])) == (2, then)


def test_backups_of_snapshots_restore_to_their_snapshots_bytes_whichever_is_deleted(project, stowage, store):
    data, checksums = project.volume("data"), []
    for number in range(3):
        checksums.append(scribble(project, data, number))
        stowage.volume_snapshot(volume="data", name=f"snapshot-{number}")
    scribble(project, data, "now")
    backups = [back_up(stowage, f"backup-{number}", snapshot=f"snapshot-{number}")["id"] for number in range(3)]
    stowage.volume_backup(name=backups.pop(1), state="absent")
    assert restored_checksums(stowage, backups) == [checksums[0], checksums[2]]
    assert len(copies(project, "backup")) == 2


def test_incremental_backups_go_on_across_a_grow(project, stowage, store):
    data = project.volume("data")
    small = scribble(project, data, "small")
    before = back_up(stowage, "before", is_incremental=True)
    stowage.volume(name="data", size=2)
    large = scribble(project, data, "large", size=2)
    after = back_up(stowage, "after", is_incremental=True)
    assert restored_checksums(stowage, [before["id"], after["id"]]) == [small, large]


def test_growing_keeps_the_bytes_and_gives_room(project, stowage, data):
    before = scribble(project, data, "before")
    stowage.converging.volume(name="data", size=3)
    assert project.checksum(data) == before
    scribble(project, data, "in the new room", size=3)


# Where only the back end differs, the RBD driver moves the image. Otherwise Cinder or the hypervisor copies it.
@pytest.mark.parametrize("old_type", ["__DEFAULT__", "fast"])
def test_a_migration_takes_the_bytes_to_the_other_pool(project, stowage, data, old_type):
    stowage.volume(name="data", volume_type=old_type, retype="in_place")
    before, servers = scribble(project, data, "before"), held_by(project, data)
    moved = stowage.converging.volume(name="data", volume_type="elsewhere", retype="migrate")["volume"]
    assert (moved["id"], moved["volume_type"]) == (data, "elsewhere")
    assert project.admin.get("volume", f"/volumes/{data}")["volume"]["os-vol-host-attr:host"].endswith("#second")
    assert (project.checksum(data), held_by(project, data)) == (before, servers)


def test_an_aborted_boot_leaves_the_bytes_of_a_volume_that_was_to_go_with_the_server(project, stowage):
    data = project.volume("data")
    before = scribble(project, data, "before")
    disks = [{"name": "data", "delete_on_termination": True}]
    wish = {"name": "db", "flavor": "tiny", "image": "cirros", "nics": [], "volumes": disks}
    project.knobs(plug_fail=1)
    stowage.failing("boot_failed").server_boot(**wish)
    server = stowage.server_boot(**wish)["server"]["id"]
    assert (project.checksum(data), held_by(project, data)) == (before, {server})
