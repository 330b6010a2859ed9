# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Deciding, without touching anything, what it takes to mount a volume, or why that would be unsafe."""

from __future__ import annotations

from dataclasses import dataclass

from .._errors import Code, Failure
from .disks import Disk, names_volume, stable_path
from .filesystems import Content
from .fstab import Entry
from .mounts import Mount, is_within, mount_at
from .wish import FILESYSTEMS, MountWish

_DEVICE_TIMEOUT = "x-systemd.device-timeout"


@dataclass(frozen=True)
class HostObservation:
    """The host, as far as it bears on one mount."""

    disk: Disk | None  # None while the volume is yet to be attached
    content: Content = Content()  # noqa: RUF009 (frozen)
    mounts: tuple[Mount, ...] = ()
    fstab: tuple[Entry, ...] = ()
    missing_sources: frozenset[str] = frozenset()  # fstab's by-id paths that lead nowhere
    holds_files: bool = False


@dataclass(frozen=True)
class MountPlan:
    entry: Entry
    format: bool = False
    mount: bool = False
    remount: bool = False
    obsolete: tuple[Entry, ...] = ()  # left in fstab for this directory by volumes that are gone


def plan_mount(volume_id: str, wish: MountWish, seen: HostObservation) -> MountPlan:
    def refuse(obstacle: Failure) -> Failure:
        cause = f"volume {volume_id} can't be on {wish.path}, because {obstacle.cause}"
        return Failure(obstacle.code, cause, obstacle.cure, volume_id=volume_id)

    own = [mount for mount in seen.mounts if seen.disk and mount.device == seen.disk.name]
    current = mount_at(wish.path, seen.mounts)
    if current and not (current in own and current.is_whole):
        raise refuse(Failure(Code.MOUNT_POINT_TAKEN, f"{current.device or current.fstype} is mounted there"))
    if current:
        signatures: tuple[str, ...] = (current.fstype,)
    else:
        signatures = seen.content.signatures
        if obstacle := _obstacle_to_mounting(volume_id, wish, seen, own):
            raise refuse(obstacle)
    if obstacle := _obstacle_in_content(wish, seen, signatures):
        raise refuse(obstacle)

    source = (seen.disk and stable_path(seen.disk, volume_id)) or f"/dev/disk/by-id/*{volume_id}"
    entry = fstab_entry(source, wish, signatures[0] if signatures else wish.fstype or "ext4")
    listed = [other for other in seen.fstab if other.target == wish.path]
    if current:
        return MountPlan(entry, remount=[other.options for other in listed] != [entry.options])
    obsolete = tuple(other for other in listed if not names_volume(other.source, volume_id))
    return MountPlan(entry, format=not signatures, mount=True, obsolete=obsolete)


def _obstacle_to_mounting(volume_id: str, wish: MountWish, seen: HostObservation, own: list[Mount]) -> Failure | None:
    if own:
        return Failure(Code.MOUNTED_ELSEWHERE, f"it is mounted on {own[0].target}")
    for entry in seen.fstab:
        is_own = names_volume(entry.source, volume_id)
        if is_own and entry.target != wish.path:
            return Failure(Code.MOUNTED_ELSEWHERE, f"/etc/fstab mounts it on {entry.target}", "remove that line")
        if not is_own and entry.target == wish.path and entry.source not in seen.missing_sources:
            return Failure(Code.MOUNT_POINT_TAKEN, f"/etc/fstab mounts {entry.source} there", "remove that line")
    if below := [mount.target for mount in seen.mounts if is_within(mount.target, wish.path)]:
        return Failure(Code.WOULD_HIDE, f"that would hide the mount on {below[0]}", "unmount it first")
    if seen.holds_files and not wish.hide_existing:
        return Failure(Code.WOULD_HIDE, "that would hide the files that are there")
    return None


def _obstacle_in_content(wish: MountWish, seen: HostObservation, signatures: tuple[str, ...]) -> Failure | None:
    if signatures:
        wanted = (wish.fstype,) if wish.fstype else FILESYSTEMS
        if len(signatures) == 1 and signatures[0] in wanted:
            return None
        return Failure(Code.HOLDS_OTHER_DATA, f"it holds {' and '.join(signatures)}, not {' or '.join(wanted)}")
    if seen.disk is None:
        return None
    if wish.format == "never":
        return Failure(Code.NO_FILESYSTEM, "it has no filesystem, and `format` is `never`")
    if seen.disk.is_readonly:
        return Failure(Code.NO_FILESYSTEM, "it has no filesystem and is read-only")
    if wish.format == "blank" and not seen.content.has_zeroed_edges:
        cure = "if that is worthless, set `format: no_signature`"
        return Failure(Code.HOLDS_OTHER_DATA, "it holds data of no known kind", cure)
    return None


def fstab_entry(source: str, wish: MountWish, fstype: str) -> Entry:
    options = [*wish.mount_options, "nofail"]
    if fstype == "xfs":
        options.append("nouuid")  # a clone has its source's UUID, and XFS would refuse to mount both
    if not any(option.startswith(f"{_DEVICE_TIMEOUT}=") for option in options):
        options.append(f"{_DEVICE_TIMEOUT}=30s")
    if not {"_netdev", "noauto"} & set(options):
        # With nofail alone, services may start before the mount and write to the directory beneath it.
        options.append("x-systemd.before=local-fs.target")
    return Entry(source, wish.path, fstype, ",".join(dict.fromkeys(options)), "0", "0" if fstype == "xfs" else "2")
