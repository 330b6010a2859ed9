# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Growing a mounted filesystem or a swap area, and its partition, to fill the disk."""

from __future__ import annotations

from dataclasses import dataclass

from ansible.module_utils.basic import AnsibleModule

from .._errors import Code
from . import filesystems, partitions, swap
from .disks import GIB, Disk
from .line_plan import Place
from .mount_plan import MountPlan
from .outcome import Outcome
from .request import Request
from .wish import SWAP

# Filesystems and partition tables leave a short tail of the disk unused, and volumes grow by whole GiB.
_SLACK = GIB // 4


@dataclass(frozen=True)
class Room:
    """How far a filesystem can grow."""

    size: int
    grows_partition: bool = False
    obstacle: str = ""  # why some of the disk is out of its reach


def room_for(module: AnsibleModule, disk: Disk, number: int, min_size: int | None) -> Room:
    disk_size = max(disk.size, (min_size or 0) * GIB)  # in check mode the disk is yet to grow
    own = next((partition for partition in disk.partitions if partition.number == number), None)
    if own is None:
        return Room(disk_size)
    last = max(disk.partitions, key=lambda partition: partition.end)
    if last.end + _SLACK >= disk_size:
        return Room(own.size)
    if last != own:
        return Room(own.size, obstacle=f"partition {last.number} is in the way")
    limit = partitions.MOST_SECTORS_OF_MBR * disk.sector_size
    if disk_size > limit and partitions.read_table(module, disk.device).is_mbr:
        obstacle = f"an MBR partition table ends at {limit // GIB} GiB"
        return Room(max(limit - own.start, own.size), own.end + _SLACK < limit, obstacle)
    return Room(disk_size - own.start, grows_partition=True)


def is_short_of(module: AnsibleModule, room: Room, place: Place, mount_point: str) -> bool:
    if place.fstype == SWAP:
        area = swap.area_on(place.device)
        return area is not None and area.size + _SLACK < room.size
    return filesystems.size(module, f"/dev/{place.device}", mount_point, place.fstype) + _SLACK < room.size


def grow(request: Request, plan: MountPlan, disk: Disk, outcome: Outcome) -> None:
    module, place, path = outcome.module, plan.place, request.wish.path
    room = room_for(module, disk, place.partition, request.min_size)
    if room.obstacle:
        outcome.warnings.append(f"The end of {request} stays unused, because {room.obstacle}.")
    if not is_short_of(module, room, place, path):
        return
    if plan.is_readonly:
        outcome.warnings.append(f"The filesystem on {path} is read-only, so it stays smaller than {request}.")
        return
    if place.fstype == SWAP and not swap.can_do_without([place.device]):
        cause = f"{request} must be turned off to grow, and what is swapped out to it doesn't fit in memory"
        raise request.failure(Code.BUSY, cause, "free some memory first")
    if room.grows_partition:
        outcome.do(
            f"grew partition {place.partition} of {request.label}",
            lambda: partitions.grow(module, disk.device, place.partition),
        )
    if place.fstype == SWAP:
        outcome.do(f"grew the swap area of {request.label}", lambda: swap.grow(module, place.device, plan.options))
    else:
        outcome.do(
            f"grew the filesystem of {request.label}",
            lambda: filesystems.grow(module, f"/dev/{place.device}", path, place.fstype),
        )
