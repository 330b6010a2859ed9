from dataclasses import replace

import pytest

from ansible_collections.stowage.openstack.plugins.module_utils._errors import Failure
from ansible_collections.stowage.openstack.plugins.module_utils._guest import fstab
from ansible_collections.stowage.openstack.plugins.module_utils._guest.content import (
    DAMAGED_EXT4,
    NOISE,
    UNKNOWN_DATA,
    Content,
)
from ansible_collections.stowage.openstack.plugins.module_utils._guest.freezing import choose_mount_points
from ansible_collections.stowage.openstack.plugins.module_utils._guest.mount_checks import holds_files
from ansible_collections.stowage.openstack.plugins.module_utils._guest.mounts import Mount
from ansible_collections.stowage.openstack.plugins.module_utils._guest.swap import Area
from tests.unit.guest.hosts import BOOT, DISK, EXT4, LINE, LINK, OWN, PARTED, mount_plan

RANDOM = Content(traces=NOISE)
TWO = Content(("PMBR", "gpt"), {1: ("ext4",), 2: ("xfs",)})
SWAP = {"path": "none", "fstype": "swap"}
COPY = {"content": EXT4, "facts": {"has_source": True}}
ANYTHING = {"format": "no_signature"}
STEPS = ("format", "renew", "mount", "remount", "new_line", "edits", "obsolete")


def case(name, steps, **given):
    return pytest.param(given, steps, id=name)


@pytest.mark.parametrize(
    ("given", "steps"),
    [
        case("blank", "format mount new_line"),
        case("yet to be attached", "format mount new_line", disk=None, content=None),
        case("a copy that is yet to be attached", "mount new_line", **COPY | {"disk": None, "content": None}),
        case("noise, when told", "format mount new_line", wish=ANYTHING, content=RANDOM),
        case("noise, when encrypted", "format mount new_line", facts={"is_encrypted": True}, content=RANDOM),
        case("any type when none is asked for", "mount new_line", content=Content(("ext3",))),
        case("over files, when told", "format mount new_line", wish={"hide_existing": True}, holds_files=True),
        case("beside a longer name", "format mount new_line", mounts=[Mount("vdc", "/srv2", "xfs")]),
        case("done", "", text=LINE, mounts=[OWN]),
        case("new options", "remount edits", text=LINE, mounts=[OWN], wish={"mount_options": ("ro",)}),
        case("an option for systemd", "edits", text=LINE, mounts=[OWN], wish={"mount_options": ("noauto",)}),
        case("mounted by hand", "new_line", mounts=[OWN]),
        case("left as found", "", mounts=[OWN], wish={"leave_as_found": True}),
        case("a line left as found", "", text="UUID=own /srv ext4", mounts=[OWN], wish={"leave_as_found": True}),
        case("nothing found to leave", "mount new_line", content=EXT4, wish={"leave_as_found": True}),
        case("a person's line that is safe", "", text='LABEL="my\\040data" /srv/ auto ro,nofail', mounts=[OWN]),
        case("after a volume that is gone", "format mount new_line obsolete", text="/dev/disk/by-id/gone /srv"),
        case("a copy beside its source", "renew mount new_line", text="UUID=twin /live", **COPY),
        case("whose entry is here too", "mount new_line", text="UUID=twin /live", other_paths={"/live"}, **COPY),
        case("a line that a release disabled", "mount edits", text=f"{fstab.DISABLED}UUID=own /srv", content=EXT4),
        case("the root volume", "", mounts=[Mount("vdb", "/", "ext4")], wish={"path": "/", "fstype": "xfs"}),
        case("new swap beside other swap", "format mount new_line", text="UUID=other none swap", wish=SWAP),
        case("swap in use", "", text="UUID=own swap swap sw", swaps=[Area("/dev/vdb")], wish=SWAP),
    ],
)
def test_steps(given, steps):
    plan = mount_plan(**given)
    assert [step for step in STEPS if getattr(plan, step)] == steps.split()


@pytest.mark.parametrize(
    ("given", "code"),
    [
        ({"wish": {"fstype": "xfs"}, "content": EXT4}, "holds_other_data"),
        ({"wish": {"fstype": "xfs"}, "content": EXT4, "disk": None}, "holds_other_data"),
        ({"wish": {"fstype": "xfs"}, "mounts": [OWN]}, "holds_other_data"),
        ({"wish": ANYTHING, "content": Content(("swap",))}, "holds_other_data"),
        ({"wish": SWAP, "content": EXT4}, "holds_other_data"),
        ({"content": Content(("dos", "ext4"))}, "holds_other_data"),
        ({"content": Content(("dos",), {1: ()}), "disk": PARTED}, "holds_other_data"),
        ({"content": RANDOM}, "holds_other_data"),
        ({"content": RANDOM, "facts": {"is_encrypted": True}, "wish": {"format": "blank"}}, "holds_other_data"),
        ({"content": Content(traces=UNKNOWN_DATA), "facts": {"is_encrypted": True}}, "holds_other_data"),
        ({"content": Content(traces=DAMAGED_EXT4), "wish": ANYTHING}, "holds_other_data"),
        ({"content": TWO, "disk": PARTED, "wish": {"partition": 3}}, "holds_other_data"),
        ({"content": TWO, "disk": PARTED, "wish": {"fstype": "xfs"}}, "ambiguous_partition"),
        ({"content": Content(("dos",), {1: ("ext4",), 2: ("LVM2_member",)}), "disk": PARTED}, "ambiguous_partition"),
        ({"wish": {"format": "never"}}, "no_filesystem"),
        ({"wish": {"partition": 1}}, "no_filesystem"),
        ({"wish": ANYTHING, "facts": {"has_source": True}}, "no_filesystem"),
        ({"wish": ANYTHING, "text": LINE}, "no_filesystem"),
        ({"disk": replace(DISK, is_readonly=True)}, "no_filesystem"),
        ({"holds_files": True}, "would_hide"),
        ({"wish": {"hide_existing": True}, "mounts": [Mount("vdc", "/srv/wal", "xfs")]}, "would_hide"),
        ({"mounts": [OWN, Mount("", "/srv", "tmpfs")]}, "mount_point_taken"),
        ({"mounts": [replace(OWN, subtree="/part")]}, "mount_point_taken"),
        ({"text": "nas:/export /srv"}, "mount_point_taken"),
        ({"text": "nas:/export /srv", "mounts": [OWN]}, "mount_point_taken"),
        ({"text": "/dev/vdb /srv"}, "mount_point_taken"),
        ({"wish": {"path": "/"}}, "mount_point_taken"),
        ({"mounts": [replace(OWN, target="/old")]}, "mounted_elsewhere"),
        ({"text": f"{LINK} /old", "content": EXT4}, "mounted_elsewhere"),
        ({"text": "UUID=own /old", "content": EXT4}, "mounted_elsewhere"),
        ({"text": "UUID=twin /live", "content": EXT4}, "uuid_clash"),
        ({"text": "UUID=twin /live", **COPY, "mounts": [OWN]}, "uuid_clash"),
        ({"text": "UUID=twin /live", **COPY, "disk": replace(DISK, is_readonly=True)}, "uuid_clash"),
        ({"text": "LABEL=twin /", **COPY}, "uuid_clash"),
        ({"text": "PARTUUID=twin /live", **COPY}, "uuid_clash"),
    ],
)
def test_refusals(given, code):
    with pytest.raises(Failure) as raised:
        mount_plan(**given)
    assert raised.value.code.name.lower() == code


@pytest.mark.parametrize(
    ("given", "line"),
    [
        ({}, LINE),
        (
            {"wish": {"fstype": "xfs", "mount_options": ("noatime", "nofail")}},
            f"{LINK} /srv xfs noatime,{BOOT.replace('nofail', 'nofail,nouuid')} 0 0",
        ),
        (
            {"wish": {"mount_options": ("_netdev", "x-systemd.device-timeout=5")}},
            f"{LINK} /srv ext4 _netdev,x-systemd.device-timeout=5,nofail 0 2",
        ),
        ({"wish": SWAP}, f"{LINK} none swap nofail,x-systemd.device-timeout=30s 0 0"),
        (
            {"disk": PARTED, "content": Content(("gpt",), {1: ("vfat",), 2: ("ext4",)})},
            f"{LINK}-part2 /srv ext4 {BOOT} 0 2",
        ),
        (
            {"mounts": [replace(OWN, flags=("ro", "nodev", "relatime"), filesystem_options=("ro", "discard"))]},
            f"{LINK} /srv ext4 ro,nodev,discard,x-stowage.adopted,{BOOT} 0 2",
        ),
        ({"mounts": [replace(OWN, filesystem_options=("ro", "seclabel", "stripe=16"))]}, LINE),
    ],
)
def test_a_new_line(given, line):
    assert mount_plan(**given).new_line == line


@pytest.mark.parametrize(
    ("before", "options", "after"),
    [
        ("UUID=own\t/srv  ext4 ro # mine", None, f"UUID=own\t/srv  ext4 ro,x-stowage.adopted,{BOOT} # mine"),
        ("UUID=own /srv", None, f"UUID=own /srv auto defaults,x-stowage.adopted,{BOOT}"),
        ("UUID=own /srv ext4 ro,nodev,nofail", ("rw", "noatime"), "UUID=own /srv ext4 nodev,nofail,rw,noatime"),
        ("UUID=own /srv xfs nofail", None, "UUID=own /srv ext4 nofail"),
        ("UUID=twin /srv ext4 nofail", None, f"{LINK} /srv ext4 nofail"),
        ("/dev/vdb /srv ext4 nofail", None, f"{LINK} /srv ext4 nofail"),
        (LINE.replace("virtio-", "scsi-SQEMU_"), None, LINE),
        (LINE.replace("nofail", "ro,nofail"), (), LINE),
    ],
)
def test_only_the_fields_that_are_wrong_are_edited(before, options, after):
    assert list(mount_plan(before, [OWN], wish={"mount_options": options}).edits.values()) == [after]
    assert not mount_plan(after, [OWN], wish={"mount_options": options}).edits


@pytest.mark.parametrize(
    ("live", "before", "after", "remount", "later"),
    [
        pytest.param("ro,relatime", "", "nodev", "relatime,ro,nodev", "", id="a person's remount stays"),
        pytest.param("ro,noatime", "ro,noatime", "", "rw,relatime", "", id="back to the defaults"),
        pytest.param("rw,relatime", "", "data=writeback,noatime", "rw,noatime", "data=writeback", id="fixed"),
        pytest.param("rw,relatime", "discard", "", "rw,relatime", "discard", id="the filesystem's own"),
        pytest.param("rw,relatime", "discard", "nodiscard", "rw,relatime,nodiscard", "", id="its opposite"),
    ],
)
def test_a_remount(live, before, after, remount, later):
    line = LINE.replace("nofail", f"{before},nofail".lstrip(","))
    mount = replace(OWN, flags=tuple(live.split(",")), filesystem_options=("discard",))
    plan = mount_plan(line, [mount], wish={"mount_options": tuple(filter(None, after.split(",")))})
    assert (",".join(plan.remount), ",".join(plan.later)) == (remount, later)


def test_a_line_in_fstab_chooses_the_partition():
    assert mount_plan(f"{LINK}-part2 /srv", disk=PARTED, content=TWO).place.fstype == "xfs"


def test_only_empty_directories_may_be_hidden(tmp_path):
    assert not holds_files(tmp_path / "absent")
    (tmp_path / "a/b").mkdir(parents=True)
    assert not holds_files(tmp_path)
    (tmp_path / "a/b/link").symlink_to("nowhere")
    assert holds_files(tmp_path)


MOUNTS = [
    Mount("vda1", "/", "ext4"),
    Mount("vdb", "/srv", "xfs"),
    Mount("vdb", "/bound", "xfs", subtree="/part"),
    Mount("vdc", "/archive", "xfs", flags=("ro",)),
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
