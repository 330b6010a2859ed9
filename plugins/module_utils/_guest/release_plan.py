# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Deciding which lines of fstab leave with the volumes. One that is left behind could stop a boot."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from .._errors import Code
from .disks import Disk, partition_named
from .fstab import Line
from .host import AUTOMOUNT, Host, is_by_position
from .mounts import is_within
from .request import Request
from .tags import tag_in

# The devices inside these have tags and names that don't show while they are closed.
_CONTAINERS = ("TYPE=LVM2_member", "TYPE=crypto_LUKS", "TYPE=linux_raid_member")
_NAMES_A_PATH = re.compile(r"(?:lowerdir|upperdir|workdir|x-systemd\.requires)=(.*)")


@dataclass(frozen=True)
class Leaving:
    """A volume to release."""

    request: Request
    disk: Disk | None
    volume_groups: tuple[str, ...] = ()  # of LVM, on this disk

    @property
    def devices(self) -> set[str]:
        return set(self.disk.names.values()) if self.disk else set()


@dataclass(frozen=True)
class ReleasePlan:
    lines: Mapping[Line, Request]
    warnings: tuple[str, ...] = ()


def plan_release(volumes: Sequence[Leaving], host: Host) -> ReleasePlan:
    devices = {name for volume in volumes for name in volume.devices}
    lines: dict[Line, Request] = {}
    for volume in volumes:
        own = [line for line in host.lines if _is_own(line, volume, devices, host)]
        lines |= dict.fromkeys(_with_dependents(own, volume.devices, host), volume.request)
    warnings = []
    for volume in volumes:
        for line in (line for line in host.lines if line not in lines):
            _refuse_mistaken_identity(line, volume, host)
            if _may_be_stranded(line, volume, devices, host):
                cause = f"/etc/fstab has {line}, which may need {volume.request}"
                if line.is_needed_at_boot:
                    raise volume.request.failure(Code.NEEDED_AT_BOOT, f"{cause}, and the host won't boot without it")
                warnings.append(f"{cause}. The line stays.")
            elif _is_renamed(line, volume, host):
                warnings.append(
                    f"/etc/fstab has {line}. Without {volume.request}, that disk may get another name at the next "
                    "boot; use its link in /dev/disk/by-id."
                )
    return ReleasePlan(lines, tuple(warnings))


def _is_own(line: Line, volume: Leaving, released: Collection[str], host: Host) -> bool:
    request, fitting = volume.request, host.devices_of(line)
    if partition_named(line.source, request.id) is not None:
        return True
    if not fitting:
        return any(_is_in_volume_group(line.source, group) for group in volume.volume_groups)
    serving = host.device_serving(line)
    if not fitting & volume.devices or (serving is not None and serving not in volume.devices):
        return False
    if line.directory == request.wish.path:
        return True
    if is_by_position(line.source):
        return serving is not None
    # A tag proves nothing if another disk has it too, or if the volume has a line by id: it may be a clone.
    number = host.fits(line, request.id, volume.disk)
    has_line_by_id = any(partition_named(other.source, request.id) == number for other in host.lines)
    return fitting <= set(released) and not (tag_in(line.source) and has_line_by_id)


def _is_in_volume_group(source: str, group: str) -> bool:
    mapped = re.escape(group.replace("-", "--"))
    return re.match(rf"/dev/({re.escape(group)}/|(mapper/|disk/by-id/dm-name-){mapped}-[^-])", source) is not None


def _with_dependents(own: Sequence[Line], devices: Collection[str], host: Host) -> list[Line]:
    """Adds the lines that need a path inside the volume: bind mounts, swap files, images and overlays."""
    lines = list(own)
    mounted = {mount.target: mount.device in devices for mount in host.mounts if mount.fstype != AUTOMOUNT}
    while True:
        is_inside = {line.directory: line in lines for line in host.lines} | mounted
        more = [line for line in host.lines if line not in lines and _depends(line, is_inside)]
        if not more:
            return lines
        lines += more


def _depends(line: Line, is_inside: Mapping[str, bool]) -> bool:
    """`is_inside` says of each mount point whether it shows the volume."""
    if line.is_bind and is_inside[line.directory]:
        return True
    named = [path for option in line.options if (found := _NAMES_A_PATH.match(option)) for path in found[1].split(":")]
    for path in (line.source, *named):
        if path.startswith("/") and not path.startswith(("//", "/dev/")):
            around = [each for each in is_inside if is_within(os.path.normpath(path), each)]
            if around and is_inside[max(around, key=len)]:
                return True
    return False


def _refuse_mistaken_identity(line: Line, volume: Leaving, host: Host) -> None:
    """A clone that came up in its source's place has the only copy of what was written there since."""
    if tag_in(line.source) and host.devices_of(line) & volume.devices and host.device_serving(line) in volume.devices:
        cause = f"{volume.request} is in use through the line {line}, which may be meant for a disk with the same tag"
        cure = "save what was written there and unmount it, or make that directory the entry's `mount`"
        raise volume.request.failure(Code.UUID_CLASH, cause, cure)


def _may_be_stranded(line: Line, volume: Leaving, released: Collection[str], host: Host) -> bool:
    if host.device_serving(line) is not None:
        return False
    if fitting := host.devices_of(line):
        return bool(fitting & volume.devices) and fitting <= set(released)
    is_container = any(host.devices.get(kind, frozenset()) & volume.devices for kind in _CONTAINERS)
    could_be_inside = tag_in(line.source) or re.match(r"/dev/(?!disk/by-id/(?!dm-|md-))", line.source)
    return is_container and bool(could_be_inside) and not is_by_position(line.source)


def _is_renamed(line: Line, volume: Leaving, host: Host) -> bool:
    """The kernel names disks in order, so those behind the volume move up."""
    found = re.fullmatch(r"/dev/((?:s|v|xv)d)([a-z]+)[0-9]*", line.source)
    if not (found and volume.disk and volume.disk.name.startswith(found[1]) and host.devices_of(line)):
        return False
    letters = volume.disk.name.removeprefix(found[1])
    return (len(found[2]), found[2]) > (len(letters), letters)
