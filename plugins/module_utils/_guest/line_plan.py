# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Deciding what a mount means for /etc/fstab. Only the volume's own line is ever edited."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from .._errors import Code, Failure
from . import fstab, mount_options, own_line
from .disks import Disk, partition_named
from .fstab import Line
from .host import Host, is_by_position
from .request import Request
from .tags import RENEWABLE, tag_in
from .wish import MountWish


@dataclass(frozen=True)
class Place:
    """Where a volume's filesystem is."""

    disk: Disk | None  # None while the volume is yet to be attached
    partition: int
    source: str  # its stable path
    fstype: str

    @property
    def device(self) -> str:
        return self.disk.names[self.partition] if self.disk else ""


def lines_for(request: Request, disk: Disk | None, host: Host, lines: Sequence[Line]) -> dict[Line, int]:
    """The lines that put the volume where its entry wants it, each with the number of the partition that it names."""
    own = {}
    for line in lines:
        number = host.fits(line, request.id, disk) if line.directory == request.wish.path else None
        if number is None:
            continue
        # Swap has no directory to show whose line it is, so one that is at work for a twin is the twin's.
        serving = host.device_serving(line) if request.wish.is_swap else None
        if serving is None or (disk and serving in disk.names.values()):
            own[line] = number
    return own


def obsolete_lines(wish: MountWish, own: Collection[Line], host: Host) -> tuple[Line, ...]:
    """The other lines for the directory. They must be those of volumes that are gone."""
    others = tuple(line for line in host.lines if line.directory == wish.path and line not in own and not wish.is_swap)
    for line in others:
        if host.devices_of(line) or not line.source.startswith("/dev/disk/by-id/"):
            raise Failure(Code.MOUNT_POINT_TAKEN, f"/etc/fstab mounts {line.source} there", "remove that line")
    return others


def refuse_lines_elsewhere(request: Request, place: Place, host: Host) -> None:
    for line in host.lines:
        is_certain = not is_by_position(line.source) and len(host.devices_of(line)) < 2
        is_elsewhere = line.directory != request.wish.path and "noauto" not in line.options
        if is_certain and is_elsewhere and host.fits(line, request.id, place.disk) == place.partition:
            raise Failure(Code.MOUNTED_ELSEWHERE, f"/etc/fstab has it, as {line}", "remove that line")


def clashing_lines(disk: Disk, host: Host) -> list[Line]:
    """Those whose UUID or label fits this disk and another. At boot they mount whichever udev saw last."""
    names = set(disk.names.values())
    return [line for line in host.lines if host.devices_of(line) & names and host.devices_of(line) - names]


def tags_to_renew(request: Request, place: Place, clashing: Sequence[Line], host: Host) -> tuple[str, ...]:
    """The kinds of tag that the volume must give up, so that other disks' lines fit only those disks."""
    kinds = set()
    for line in clashing:
        kind = str(tag_in(line.source)).partition("=")[0]
        is_idle_copy = request.has_source and not host.uses_of([place.device])
        is_writable = place.disk is not None and not place.disk.is_readonly
        # A copy of a root volume needs its tags to boot.
        is_renewable = kind in RENEWABLE and place.device in host.devices_of(line) and line.directory != "/"
        if not (is_idle_copy and is_writable and is_renewable):
            raise Failure(Code.UUID_CLASH, f"/etc/fstab has {line}, which fits it and another disk alike")
        kinds.add(kind)
    return tuple(sorted(kinds))


def options_for(wish: MountWish, fstype: str, line: Line | None, live: Sequence[str]) -> tuple[str, ...]:
    """The entry's options replace those that an entry gave. They only add to those that a person gave."""
    wanted = wish.mount_options or ()
    if line is None:
        chosen = mount_options.overlaid(own_line.chosen_options(live), wanted)
        is_adopted = bool(set(chosen) - set(wanted))
        return own_line.with_boot_options([*chosen, own_line.ADOPTED] if is_adopted else wanted, fstype)
    if own_line.is_ours(line):
        options = own_line.with_boot_options(wanted, fstype)
        return line.options if wish.mount_options is None or set(options) == set(line.options) else options
    options = mount_options.overlaid(line.options, wanted)
    if line.is_needed_at_boot and not wish.leave_as_found:  # the volume can be detached while the server is stopped
        return own_line.with_boot_options([*options, own_line.ADOPTED], fstype)
    return options


def edited(line: Line, request: Request, place: Place, host: Host) -> str:
    """The line as it is to be. Each field that is right stays as it was typed."""
    text = line.text
    is_by_id = partition_named(line.source, request.id) is not None
    is_dead_link = is_by_id and place.disk is not None and not host.devices_of(line)  # the volume is on another bus
    if is_by_position(line.source) or len(host.devices_of(line)) > 1 or is_dead_link:
        text = fstab.with_field(text, fstab.SOURCE, place.source)
    families = {each[:3] for each in line.fstype.split(",")}  # one driver mounts ext2, ext3 and ext4
    if place.disk and line.fstype != "auto" and place.fstype[:3] not in families:
        text = fstab.with_field(text, fstab.TYPE, place.fstype)
    if (options := options_for(request.wish, place.fstype, line, ())) != line.options:
        text = fstab.with_field(text, fstab.OPTIONS, ",".join(options))
    return text
