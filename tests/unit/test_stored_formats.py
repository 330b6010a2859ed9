"""What released versions have stored, letter for letter. test_classify has the marks."""

from dataclasses import replace

import pytest

from ansible_collections.stowage.openstack.plugins.module_utils._cloud.records import Copy, Server, Volume
from ansible_collections.stowage.openstack.plugins.module_utils._guest import fstab, own_line
from ansible_collections.stowage.openstack.plugins.module_utils._guest.mounts import Mount
from ansible_collections.stowage.openstack.plugins.module_utils._operations.restore.sets import set_id_of
from ansible_collections.stowage.openstack.plugins.module_utils._operations.volume.rounding import smallest_size
from tests.unit.guest import hosts

ID = "6f1c2d3e-8a4b-4c5d-9e6f-0a1b2c3d4e5f"
OTHER_ID = "0d9e8f7a-6b5c-4d3e-8f2a-1b0c9d8e7f6a"
TOKEN = "9e970d9a76574cb8bf7a6deece977043"


def volume(metadata, **fields):
    return Volume({"id": ID, "size": 16, "metadata": metadata, **fields})


def test_claims():
    assert volume({"stowage:claim": TOKEN}).claim == TOKEN
    for kind in (Copy, Server):
        assert kind({"description": f"stowage:claim={TOKEN} before the upgrade"}).claim == TOKEN
        assert kind({"description": "stowage:claim=mine"}).claim is None


def test_protection():
    values = (ID, "true", OTHER_ID)
    assert [volume({"stowage:protected": value}).is_protected for value in values] == [True, True, False]


def test_member_of_a_series():
    fields = {"volume_id": ID, "created_at": "2027-01-02T03:00:00.000000"}
    direct = Copy(fields | {"metadata": {"stowage:series": "nightly"}})
    assert (direct.series, direct.origin_id, direct.taken_at.hour) == ("nightly", ID, 3)
    staged = Copy(fields | {"metadata": {"stowage:origin": OTHER_ID, "stowage:taken_at": "2027-01-02T02:00:00.000000"}})
    assert (staged.origin_id, staged.taken_at.hour) == (OTHER_ID, 2)


def test_the_set_of_a_copy():
    first_release = {"id": ID, "name": "nightly-20270102T030000Z", "metadata": {"stowage:series": "nightly"}}
    assert set_id_of(Copy(first_release)) == "nightly-20270102T030000Z"
    assert set_id_of(Copy(first_release | {"name": "before the upgrade"})) == ID
    assert set_id_of(Copy({"metadata": {"stowage:set": "20270102T030000.123456Z"}})) == "20270102T030000.123456Z"


def test_a_restored_volume_and_what_a_backup_of_it_fills():
    keys = {f"stowage:replaces:{OTHER_ID}": ID, "stowage:restored:0123456789ab": ID}
    assert (volume(keys).replaced_ids, volume(keys).restore_tags) == ([OTHER_ID], ["0123456789ab"])
    assert Copy({"volume_id": ID, "metadata": keys}).replaced_ids == [OTHER_ID]
    filled = volume(keys, id=TOKEN)
    assert (filled.replaced_ids, filled.restore_tags) == ([], [])


def test_scratch_volume_and_its_restored_copy():
    fields = {"name": f"stowage:scratch-{OTHER_ID}-nightly-20270102T030000Z"}
    assert volume({"stowage:scratch": ID}, **fields, snapshot_id=OTHER_ID).is_scratch
    assert not volume({"stowage:scratch": ID}, **fields).is_scratch


def test_rounding():
    notes = ("10:16", "3:8", "20:16", "junk")
    assert [smallest_size(volume({"stowage:rounded": note})) for note in notes] == [10, 16, 16, 16]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (
            "/dev/disk/by-id/virtio-6f1c2d3e-8a4b-4c5d-9 /srv/files xfs "
            "nofail,nouuid,x-systemd.device-timeout=30s,x-systemd.before=local-fs.target 0 0",
            (),
        ),
        (
            "/dev/disk/by-id/scsi-0QEMU_QEMU_HARDDISK_6f1c2d3e-8a4b-4c5d-9e6f-0123456789ab /srv/wal\\040#1 ext4 "
            "noatime,nofail,x-systemd.device-timeout=30s,x-systemd.before=local-fs.target 0 2",
            ("noatime",),
        ),
        (
            "/dev/disk/by-id/wwn-0x6f1c2d3e8a4b4c5d9e6f0123456789ab /srv ext4 "
            "nofail,_netdev,x-systemd.device-timeout=5 0 2",
            ("nofail", "_netdev", "x-systemd.device-timeout=5"),
        ),
    ],
)
def test_a_line_of_fstab_is_kept_and_released(text, options):
    (line,) = fstab.lines(text)
    assert own_line.is_ours(line)
    given = {"disk": replace(hosts.DISK, links=(line.source,)), "devices": {line.source: {"vdb"}}}
    for wanted in (None, options):
        wish = {"path": line.directory, "mount_options": wanted}
        plan = hosts.mount_plan(text, [Mount("vdb", line.directory, line.fstype)], wish=wish, **given)
        assert (plan.new_line, plan.edits, plan.remount) == (None, {}, ())
    assert list(hosts.release_plan(text, disk=None).lines) == [line]


def test_a_person_s_line_that_a_release_commented_out():
    (line,) = fstab.lines("#stowage:released# UUID=1 /srv ext4 ro\n")
    assert (line.is_disabled, line.text) == (True, "UUID=1 /srv ext4 ro")
