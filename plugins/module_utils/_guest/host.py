# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""One look at the host's disks, mounts and fstab, from which the plans are made."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ansible.module_utils.basic import AnsibleModule

from . import fstab, swap
from .disks import Disk, partition_named, read_disks
from .fstab import Line
from .mounts import Mount, mount_at, read_mounts
from .tags import read_tags, tag_in
from .wish import NO_DIRECTORY, SWAP

AUTOMOUNT = "autofs"


@dataclass(frozen=True)
class Host:
    disks: tuple[Disk, ...] = ()
    mounts: tuple[Mount, ...] = ()
    swaps: tuple[swap.Area, ...] = ()
    all_lines: tuple[Line, ...] = ()
    devices: Mapping[str, frozenset[str]] = field(default_factory=dict)  # by tag, and by each path that fstab has

    @property
    def lines(self) -> list[Line]:
        return [line for line in self.all_lines if not line.is_disabled]

    def devices_of(self, line: Line) -> frozenset[str]:
        """Those that the line could mount now."""
        return self.devices.get(tag_in(line.source) or line.source, frozenset())

    def fits(self, line: Line, volume_id: str, disk: Disk | None) -> int | None:
        """The number of the volume's partition that the line could mount, if there is one."""
        if (number := partition_named(line.source, volume_id)) is not None or disk is None:
            return number
        return next((number for number, name in disk.names.items() if name in self.devices_of(line)), None)

    def uses_of(self, devices: Collection[str]) -> list[Mount]:
        """Their mounts, and their swap areas in the same form."""
        areas = [Mount(area.device, NO_DIRECTORY, SWAP, filesystem_options=area.options) for area in self.swaps]
        return [use for use in (*self.mounts, *areas) if use.device in devices]

    def device_serving(self, line: Line) -> str | None:
        """The device that is in use as the line describes. Empty for a mount that has no device."""
        if line.fstype == SWAP:
            return next((area.device for area in self.swaps if area.device in self.devices_of(line)), None)
        mount = mount_at(line.directory, self.mounts)
        return mount.device if mount and mount.fstype != AUTOMOUNT else None


def is_by_position(source: str) -> bool:
    """Whether fstab names a disk by its place on the bus, which another disk may have after a reboot."""
    return re.match(r"/dev/((s|v|xv|h)d[a-z]|nvme[0-9]|disk/by-(path|diskseq)/|block/)", source) is not None


def read_host(module: AnsibleModule) -> Host:
    is_hidden = os.geteuid() != 0 and not os.access(fstab.PATH, os.R_OK)
    lines = fstab.lines("" if is_hidden else fstab.read(), os.path.realpath)
    paths = [Path(line.source) for line in lines if line.source.startswith("/dev/")]
    devices = {str(path): frozenset([path.resolve().name]) for path in paths if os.path.lexists(path)}
    return Host(
        tuple(read_disks()), tuple(read_mounts()), tuple(swap.read_areas()), tuple(lines), devices | read_tags(module)
    )


def wake_automounts(directories: Collection[str]) -> None:
    """systemd mounts the disk of a line with x-systemd.automount only when somebody opens the directory."""
    for mount in read_mounts():
        if mount.fstype == AUTOMOUNT and mount.target in directories:
            with suppress(OSError):
                os.close(os.open(mount.target, os.O_RDONLY | os.O_DIRECTORY))
