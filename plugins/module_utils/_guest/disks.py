# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Which disk is which volume, judged by serial number or WWN and never by device name."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from .._errors import Code, Failure
from .request import Request

GIB = 2**30
WHOLE_DISK = 0  # in place of a partition's number
_SECTOR = 512  # sysfs counts in these, whatever the disk's own sector size
_VIRTIO_SERIAL_LENGTH = 20
_VPD_HEADER_LENGTH = 4


@dataclass(frozen=True)
class Partition:
    number: int
    name: str
    start: int
    size: int

    @property
    def end(self) -> int:
        return self.start + self.size


@dataclass(frozen=True)
class Disk:
    """A whole disk as the kernel has it. Sizes are in bytes."""

    name: str
    size: int
    serial: str = ""
    wwid: str = ""
    links: tuple[str, ...] = ()
    is_readonly: bool = False
    partitions: tuple[Partition, ...] = ()
    sector_size: int = _SECTOR

    @property
    def names(self) -> dict[int, str]:
        """The kernel's names for the disk and its partitions, by the partition's number."""
        return {WHOLE_DISK: self.name} | {partition.number: partition.name for partition in self.partitions}

    def number_of(self, name: str) -> int | None:
        return next((number for number, own in self.names.items() if own == name), None)

    @property
    def device(self) -> str:
        return f"/dev/{self.name}"

    @property
    def gibibytes(self) -> int:
        """Rounded, because an encrypted volume can lose a few MiB to its header."""
        return round(self.size / GIB)


def read_disks(root: Path = Path("/")) -> list[Disk]:
    """Every whole disk that the kernel has now."""
    links = defaultdict(list)
    for link in sorted(root.glob("dev/disk/by-id/*")):
        links[link.resolve().name].append(f"/dev/disk/by-id/{link.name}")
    return [
        Disk(
            name=block.name,
            size=int(_attribute(block / "size") or 0) * _SECTOR,
            serial=_attribute(block / "serial")
            or _attribute(block / "device/serial")
            or _attribute(block / "device/vpd_pg80", skip=_VPD_HEADER_LENGTH),
            wwid=_attribute(block / "device/wwid") or _attribute(block / "wwid"),
            links=tuple(links[block.name]),
            is_readonly=_attribute(block / "ro") == "1",
            partitions=_partitions(block),
            sector_size=int(_attribute(block / "queue/logical_block_size") or _SECTOR),
        )
        for block in sorted(device.parent for device in root.glob("sys/block/*/device"))
    ]


def _partitions(block: Path) -> tuple[Partition, ...]:
    found = []
    for part in sorted(marker.parent for marker in block.glob(f"{block.name}*/partition")):
        number, start, size = (int(_attribute(part / name) or 0) for name in ("partition", "start", "size"))
        if number:
            found.append(Partition(number, part.name, start * _SECTOR, size * _SECTOR))
    return tuple(found)


def _attribute(path: Path, skip: int = 0) -> str:
    try:
        return path.read_bytes()[skip:].decode(errors="replace").strip("\0 \n")
    except OSError:  # not offered on this bus, or the disk has just gone
        return ""


def names_volume(text: str, volume_id: str) -> bool:
    """Whether a serial, a WWN or a by-id path ends in one of the forms that hypervisors give a volume's id."""
    serial = f"{re.escape(volume_id[:_VIRTIO_SERIAL_LENGTH])}({re.escape(volume_id[_VIRTIO_SERIAL_LENGTH:])})?"
    wwn = re.escape(volume_id.replace("-", ""))
    return re.search(rf"(^|[-_ ]){serial}$|(^|naa\.|wwn-0x|scsi-3){wwn}$", text.lower()) is not None


def _is_volume(disk: Disk, volume_id: str) -> bool:
    # Links lag behind the kernel: after a quick detach and attach, the old volume's link points at the new disk.
    identities = (disk.serial, disk.wwid) if disk.serial or disk.wwid else disk.links
    return any(names_volume(identity, volume_id) for identity in identities)


def partition_named(path: str, volume_id: str) -> int | None:
    """The partition of this volume that a by-id path stands for, or None if the path is another disk's."""
    disk_path, number = re.findall(r"(?s)^(.*?)(?:-part(\d+))?$", path)[0]
    is_own = path.startswith("/dev/disk/by-id/") and names_volume(disk_path, volume_id)
    return int(number or WHOLE_DISK) if is_own else None


def disk_of(request: Request, disks: Sequence[Disk]) -> Disk | None:
    matches = [disk for disk in disks if _is_volume(disk, request.id)]
    if len(matches) > 1:
        raise request.failure(Code.AMBIGUOUS_DISK, f"{request} matches more than one disk, {_describe(matches)}")
    return matches[0] if matches else None


def not_found(request: Request, disks: Sequence[Disk]) -> Failure:
    volume = f"{request} ({request.id})" if request.name else request  # the id is what the serials would show
    return request.failure(Code.DISK_NOT_FOUND, f"no disk on this host is {volume}, among {_describe(disks)}")


def stable_path(disk: Disk, volume_id: str) -> str | None:
    """The disk's link that carries the volume's id; the whole id, where there is a choice."""
    links = [link for link in disk.links if names_volume(link, volume_id)]
    return min(links, key=lambda link: (volume_id not in link, link), default=None)


def _describe(disks: Iterable[Disk]) -> str:
    described = [f"{disk.device} ({disk.gibibytes} GiB, serial {disk.serial or disk.wwid or 'none'})" for disk in disks]
    return ", ".join(described) or "no disks at all"
