import itertools

import pytest

from ansible_collections.stowage.openstack.plugins.module_utils._errors import Failure
from ansible_collections.stowage.openstack.plugins.module_utils._guest.discovery import describe_device, wait_for_disks
from ansible_collections.stowage.openstack.plugins.module_utils._guest.mounts import Mount, read_mounts
from ansible_collections.stowage.openstack.plugins.module_utils._guest.request import Request

ID = "6f1c2d3e-8a4b-4c5d-9e6f-0123456789ab"
OTHER = "00000000-8a4b-4c5d-9e6f-0123456789ab"
SHORT, HEX = ID[:20], ID.replace("-", "")
GIB = 2**30


def add_disk(root, name, attributes, links=(), size=GIB):
    block = root / "sys/block" / name
    (block / "device").mkdir(parents=True, exist_ok=True)
    for attribute, value in {"size": f"{size // 512}\n", **attributes}.items():
        (block / attribute).write_bytes(value.encode("latin-1"))
    (root / "dev/disk/by-id").mkdir(parents=True, exist_ok=True)
    for link in links:
        (root / "dev/disk/by-id" / link).symlink_to(f"../../{name}")


def find(root, min_size=None, meanwhile=lambda: None):
    requests = [Request(ID, min_size=min_size)]
    (disk,) = wait_for_disks(requests, 10, root, now=itertools.count().__next__, sleep=lambda _: meanwhile())
    return describe_device(ID, disk)


@pytest.mark.parametrize(
    ("attributes", "links"),
    [
        pytest.param({"serial": SHORT}, [f"virtio-{SHORT}"], id="virtio"),
        pytest.param({"device/vpd_pg80": f"\0\x80\0\x24{ID}"}, [f"scsi-0QEMU_QEMU_HARDDISK_{ID}"], id="scsi"),
        pytest.param({"device/vpd_pg80": f"\0\x80\0\x14{SHORT}"}, [f"scsi-SQEMU_QEMU_HARDDISK_{SHORT}"], id="old scsi"),
        pytest.param({"device/wwid": f"naa.{HEX}\n"}, [f"wwn-0x{HEX}"], id="wwn"),
        pytest.param({"device/serial": f"{SHORT}  \n"}, [f"nvme-Vendor_{SHORT}"], id="nvme"),
        pytest.param({}, [f"scsi-0QEMU_QEMU_HARDDISK_{ID}"], id="a link alone"),
        pytest.param({}, [f"scsi-SQEMU_HARDDISK_{ID}", f"scsi-0QEMU_HARDDISK_{SHORT}"], id="the whole id is preferred"),
    ],
)
def test_a_disk_is_found_by_its_identity(tmp_path, attributes, links):
    add_disk(tmp_path, "vda", {"serial": OTHER[:20]}, [f"virtio-{OTHER[:20]}"])
    add_disk(tmp_path, "sdx", attributes, links)
    (tmp_path / f"dev/disk/by-id/{links[0]}-part1").symlink_to("../../sdx1")
    device = find(tmp_path)
    assert (device["device"], device["path"]) == ("/dev/sdx", f"/dev/disk/by-id/{links[0]}")


@pytest.mark.parametrize(
    ("disks", "code", "shown"),
    [
        pytest.param({}, "disk_not_found", "no disks at all", id="no disks"),
        pytest.param(
            {"vdb": ({"serial": OTHER[:20]}, [f"virtio-{SHORT}"])},
            "disk_not_found",
            f"/dev/vdb (1 GiB, serial {OTHER[:20]})",
            id="a stale link",
        ),
        pytest.param(
            {"sda": ({"serial": f"{SHORT}fff-ffffffffffff"}, [])},
            "disk_not_found",
            "/dev/sda",
            id="only its start fits",
        ),
        pytest.param(
            {"vdb": ({"serial": SHORT}, []), "vdc": ({"serial": SHORT}, [])}, "ambiguous_disk", "/dev/vdc", id="two"
        ),
        pytest.param({"vdb": ({"serial": SHORT}, [])}, "no_stable_path", "no link", id="no link"),
    ],
)
def test_doubt_is_an_error(tmp_path, disks, code, shown):
    for name, (attributes, links) in disks.items():
        add_disk(tmp_path, name, attributes, links)
    with pytest.raises(Failure) as raised:
        find(tmp_path)
    assert raised.value.code.name.lower() == code
    assert shown in str(raised.value)


def test_a_disk_that_may_be_missing_is_not_waited_for(tmp_path):
    assert wait_for_disks([Request(ID, missing_ok=True)], 10, tmp_path, sleep=pytest.fail) == [None]


def test_a_disk_that_shows_only_after_a_scan_is_found(tmp_path):
    scan = tmp_path / "sys/class/scsi_host/host0/scan"
    scan.parent.mkdir(parents=True)
    scan.touch()

    def kernel():
        if scan.read_text() == "- - -":
            add_disk(tmp_path, "sda", {}, [f"wwn-0x{HEX}"])

    assert find(tmp_path, meanwhile=kernel)["device"] == "/dev/sda"


def test_a_grown_disk_is_rescanned_until_it_shows_its_size(tmp_path):
    add_disk(tmp_path, "sda", {"device/rescan": ""}, [f"wwn-0x{HEX}"])
    with pytest.raises(Failure, match="shows 1 GiB and not 2"):
        find(tmp_path, min_size=2)
    assert (tmp_path / "sys/block/sda/device/rescan").read_text() == "1"
    less_a_luks_header = 2 * GIB - 2**24
    assert find(tmp_path, 2, lambda: add_disk(tmp_path, "sda", {}, size=less_a_luks_header))["size"] == 2


def test_mounts_are_tied_to_devices_by_number(tmp_path):
    for directory in ("proc/self", "sys/dev/block", "sys/block/vdb", "dev/vdc"):
        (tmp_path / directory).mkdir(parents=True)
    (tmp_path / "sys/dev/block/254:16").symlink_to("../../block/vdb")
    (tmp_path / "proc/self/mountinfo").write_text(
        "30 1 254:16 / /srv/a\\040-\\040b rw,noatime shared:1 - ext4 /dev/root rw\n"
        "31 1 254:16 /sub /mnt ro - ext4 /dev/root rw\n"
        "32 1 0:40 / /pool rw - btrfs /dev/vdc rw\n"
        "33 1 0:41 / /run rw - tmpfs  rw\n"
    )
    assert read_mounts(tmp_path) == [
        Mount("vdb", "/srv/a - b", "ext4", ("rw", "noatime"), ("rw",)),
        Mount("vdb", "/mnt", "ext4", ("ro",), ("rw",), "/sub"),
        Mount("vdc", "/pool", "btrfs", ("rw",), ("rw",)),
        Mount("", "/run", "tmpfs", ("rw",), ("rw",)),
    ]
