"""Made-up hosts for the plans. The volume is the disk vdb, and vdc is another."""

from dataclasses import replace

from ansible_collections.stowage.openstack.plugins.module_utils._guest import fstab
from ansible_collections.stowage.openstack.plugins.module_utils._guest.content import Content
from ansible_collections.stowage.openstack.plugins.module_utils._guest.disks import Disk, Partition
from ansible_collections.stowage.openstack.plugins.module_utils._guest.host import Host
from ansible_collections.stowage.openstack.plugins.module_utils._guest.mount_plan import Observation, plan_mount
from ansible_collections.stowage.openstack.plugins.module_utils._guest.mounts import Mount
from ansible_collections.stowage.openstack.plugins.module_utils._guest.release_plan import Leaving, plan_release
from ansible_collections.stowage.openstack.plugins.module_utils._guest.request import Request
from ansible_collections.stowage.openstack.plugins.module_utils._guest.wish import MountWish

ID = "6f1c2d3e-8a4b-4c5d-9e6f-0123456789ab"
LINK = f"/dev/disk/by-id/virtio-{ID[:20]}"
DISK = Disk("vdb", 2**30, ID[:20], links=(LINK,))
PARTED = replace(DISK, partitions=(Partition(1, "vdb1", 2**20, 2**20), Partition(2, "vdb2", 2**21, 2**20)))
BOOT = "nofail,x-systemd.device-timeout=30s,x-systemd.before=local-fs.target"
LINE = f"{LINK} /srv ext4 {BOOT} 0 2"
OWN = Mount("vdb", "/srv", "ext4")
BLANK, EXT4 = Content(), Content(("ext4",))
DEVICES = {
    LINK: {"vdb"},
    f"{LINK}-part2": {"vdb2"},
    "/dev/vdb": {"vdb"},
    "/dev/vdc": {"vdc"},
    "UUID=own": {"vdb"},
    "LABEL=my data": {"vdb"},
    "UUID=other": {"vdc"},
    "UUID=twin": {"vdb", "vdc"},
    "LABEL=twin": {"vdb", "vdc"},
    "PARTUUID=twin": {"vdb", "vdc"},
}


def host(text="", mounts=(), swaps=(), devices=()):
    known = {source: frozenset(names) for source, names in (DEVICES | dict(devices)).items()}
    return Host((), (Mount("vda1", "/", "ext4"), *mounts), tuple(swaps), tuple(fstab.lines(text)), known)


def mount_plan(text="", mounts=(), *, wish=(), facts=(), swaps=(), devices=(), disk=DISK, content=BLANK, **seen):
    request = Request(ID, MountWish(**{"path": "/srv", **dict(wish)}), **dict(facts))
    return plan_mount(request, Observation(host(text, mounts, swaps, devices), disk, content, **seen))


def release_plan(text, mounts=(), *, path="", disk=DISK, groups=(), devices=()):
    return plan_release([Leaving(Request(ID, MountWish(path)), disk, groups)], host(text, mounts, devices=devices))
