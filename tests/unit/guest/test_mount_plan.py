from dataclasses import replace

import pytest

from ansible_collections.stowage.openstack.plugins.module_utils._errors import Failure
from ansible_collections.stowage.openstack.plugins.module_utils._guest import fstab
from ansible_collections.stowage.openstack.plugins.module_utils._guest.disks import Disk
from ansible_collections.stowage.openstack.plugins.module_utils._guest.filesystems import Content
from ansible_collections.stowage.openstack.plugins.module_utils._guest.freezing import choose_mount_points
from ansible_collections.stowage.openstack.plugins.module_utils._guest.fstab import Entry
from ansible_collections.stowage.openstack.plugins.module_utils._guest.mount_plan import (
    HostObservation,
    MountPlan,
    plan_mount,
)
from ansible_collections.stowage.openstack.plugins.module_utils._guest.mounting import holds_files
from ansible_collections.stowage.openstack.plugins.module_utils._guest.mounts import Mount
from ansible_collections.stowage.openstack.plugins.module_utils._guest.unmounting import entries_of
from ansible_collections.stowage.openstack.plugins.module_utils._guest.wish import MountWish

ID = "6f1c2d3e-8a4b-4c5d-9e6f-0123456789ab"
LINK, GONE = f"/dev/disk/by-id/virtio-{ID[:20]}", "/dev/disk/by-id/virtio-gone"
DISK = Disk("vdb", 2**30, ID[:20], links=(LINK,))
BOOT = "x-systemd.device-timeout=30s,x-systemd.before=local-fs.target"
ENTRY = Entry(LINK, "/srv", "ext4", f"nofail,{BOOT}", "0", "2")
OWN = Mount("vdb", "/srv", "ext4")
NOISE = Content((), has_zeroed_edges=False)


def plan(wish, seen):
    return plan_mount(ID, MountWish("/srv", **wish), replace(HostObservation(DISK), **seen))


@pytest.mark.parametrize(
    ("wish", "seen", "steps"),
    [
        pytest.param({}, {}, "format mount", id="blank"),
        pytest.param({}, {"disk": None}, "format mount", id="yet to be attached"),
        pytest.param({"format": "no_signature"}, {"content": NOISE}, "format mount", id="noise, when told"),
        pytest.param({}, {"content": Content(("xfs",), False)}, "mount", id="either type when none is asked for"),
        pytest.param({"hide_existing": True}, {"holds_files": True}, "format mount", id="over files, when told"),
        pytest.param({}, {"mounts": (OWN,), "fstab": (ENTRY,)}, "", id="done"),
        pytest.param({"mount_options": ("ro",)}, {"mounts": (OWN,), "fstab": (ENTRY,)}, "remount", id="new options"),
        pytest.param({}, {"mounts": (Mount("vdc", "/srv2", "xfs"),)}, "format mount", id="beside a longer name"),
        pytest.param(
            {},
            {"fstab": (Entry(GONE, "/srv"),), "missing_sources": {GONE}},
            "format mount obsolete",
            id="in place of a volume that is gone",
        ),
    ],
)
def test_steps(wish, seen, steps):
    made = plan(wish, seen)
    assert [step for step in ("format", "mount", "remount", "obsolete") if getattr(made, step)] == steps.split()


@pytest.mark.parametrize(
    ("wish", "seen", "code"),
    [
        ({"fstype": "xfs"}, {"content": Content(("ext4",))}, "holds_other_data"),
        ({"fstype": "xfs"}, {"mounts": (OWN,)}, "holds_other_data"),
        ({"format": "no_signature"}, {"content": Content(("swap",))}, "holds_other_data"),
        ({}, {"content": Content(("dos", "ext4"))}, "holds_other_data"),
        ({}, {"content": NOISE}, "holds_other_data"),
        ({"format": "never"}, {}, "no_filesystem"),
        ({}, {"disk": replace(DISK, is_readonly=True)}, "no_filesystem"),
        ({}, {"holds_files": True}, "would_hide"),
        ({"hide_existing": True}, {"mounts": (Mount("vdc", "/srv/wal", "xfs"),)}, "would_hide"),
        ({}, {"mounts": (OWN, Mount("", "/srv", "tmpfs"))}, "mount_point_taken"),
        ({}, {"mounts": (replace(OWN, is_whole=False),)}, "mount_point_taken"),
        ({}, {"fstab": (Entry("nas:/export", "/srv"),)}, "mount_point_taken"),
        ({}, {"mounts": (replace(OWN, target="/old"),)}, "mounted_elsewhere"),
        ({}, {"fstab": (replace(ENTRY, target="/old"),)}, "mounted_elsewhere"),
    ],
)
def test_refusals(wish, seen, code):
    with pytest.raises(Failure) as raised:
        plan(wish, seen)
    assert raised.value.code.name.lower() == code


@pytest.mark.parametrize(
    ("wish", "tail"),
    [
        ({}, f"ext4 nofail,{BOOT} 0 2"),
        ({"fstype": "xfs", "mount_options": ("noatime", "nofail")}, f"xfs noatime,nofail,nouuid,{BOOT} 0 0"),
        (
            {"mount_options": ("_netdev", "x-systemd.device-timeout=5")},
            "ext4 _netdev,x-systemd.device-timeout=5,nofail 0 2",
        ),
    ],
)
def test_the_line_in_fstab(wish, tail):
    assert plan(wish, {}).entry.line() == f"{LINK} /srv {tail}\n"


@pytest.mark.parametrize(
    ("wish", "line"),
    [
        (
            MountWish("/srv/files", "xfs"),
            "/dev/disk/by-id/virtio-6f1c2d3e-8a4b-4c5d-9 /srv/files xfs "
            "nofail,nouuid,x-systemd.device-timeout=30s,x-systemd.before=local-fs.target 0 0\n",
        ),
        (
            MountWish("/srv/wal #1", mount_options=("noatime",)),
            "/dev/disk/by-id/scsi-0QEMU_QEMU_HARDDISK_6f1c2d3e-8a4b-4c5d-9e6f-0123456789ab /srv/wal\\040#1 ext4 "
            "noatime,nofail,x-systemd.device-timeout=30s,x-systemd.before=local-fs.target 0 2\n",
        ),
    ],
)
def test_a_line_of_the_first_release_is_kept_and_released(wish, line):
    (entry,) = fstab.entries(line)
    disk, mounts = replace(DISK, links=(entry.source,)), (Mount("vdb", wish.path, entry.fstype),)
    made = plan_mount(ID, wish, HostObservation(disk, mounts=mounts, fstab=(entry,)))
    assert made == MountPlan(entry)
    assert fstab.with_entry(line, made.entry) == line
    assert fstab.without(line, entries_of([ID], set(), [entry], [], str)) == ""


def test_only_empty_directories_may_be_hidden(tmp_path):
    assert not holds_files(tmp_path / "absent")
    (tmp_path / "a/b").mkdir(parents=True)
    assert not holds_files(tmp_path)
    (tmp_path / "a/b/link").symlink_to("nowhere")
    assert holds_files(tmp_path)


MOUNTS = [
    Mount("vda1", "/", "ext4"),
    Mount("vdb", "/srv", "xfs"),
    Mount("vdb", "/bound", "xfs", is_whole=False),
    Mount("vdc", "/archive", "xfs", is_readonly=True),
    Mount("vdd", "/var", "xfs"),
    Mount("vde", "/covered", "xfs"),
    Mount("", "/covered", "tmpfs"),
]


def test_each_writable_filesystem_is_frozen_once():
    assert choose_mount_points({"vdb", "vdc", "vdz"}, MOUNTS, ["/", "/var/log"]) == ["/srv"]


@pytest.mark.parametrize(
    ("device", "reason"), [("vda1", "block the login"), ("vdd", "block the login"), ("vde", "hidden")]
)
def test_what_cannot_be_frozen(device, reason):
    with pytest.raises(Failure, match=reason):
        choose_mount_points({device}, MOUNTS, ["/", "/var/log"])
