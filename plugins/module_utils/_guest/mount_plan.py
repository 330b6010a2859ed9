# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Deciding, without touching anything, what it takes to mount a volume, or why that would be unsafe."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from .._errors import Code, Failure
from . import line_plan, mount_options, own_line
from .content import ZEROS, Content
from .content_plan import check_type, choose_filesystem, obstacle_to_formatting
from .disks import WHOLE_DISK, Disk, partition_named, stable_path
from .fstab import Line
from .host import Host
from .line_plan import Place
from .mounts import Mount, is_within, mount_at
from .request import Request
from .wish import SWAP, MountWish


@dataclass(frozen=True)
class Observation:
    """What bears on one mount."""

    host: Host
    disk: Disk | None  # None while the volume is yet to be attached
    content: Content | None = None  # None if it isn't known, or if the mount shows it
    holds_files: bool = False
    other_paths: frozenset[str] = frozenset()  # the directories of the task's other volumes


@dataclass(frozen=True)
class MountPlan:
    place: Place
    options: tuple[str, ...] = ()
    is_readonly: bool = False  # once the plan is carried out
    format: bool = False
    renew: tuple[str, ...] = ()  # the kinds of tag that it shares with a disk in fstab
    mount: bool = False
    remount: tuple[str, ...] = ()  # the options to remount with
    later: tuple[str, ...] = ()  # options whose change waits for the next mount
    new_line: str | None = None
    edits: Mapping[Line, str] = field(default_factory=dict)
    obsolete: tuple[Line, ...] = ()  # left in fstab for this directory by volumes that are gone


def plan_mount(request: Request, seen: Observation) -> MountPlan:
    try:
        return _plan_root(request, seen) if request.wish.is_root else _plan(request, seen)
    except Failure as obstacle:
        raise refusal(request, obstacle) from None


def refusal(request: Request, obstacle: Failure) -> Failure:
    use = "swap" if request.wish.is_swap else f"on {request.wish.path}"
    return request.failure(obstacle.code, f"{request} can't be {use}, because {obstacle.cause}", obstacle.cure)


def current_use(wish: MountWish, disk: Disk | None, host: Host) -> Mount | None:
    """What is on the entry's directory, whichever disk it is from. For swap, the disk's own area."""
    if not wish.is_swap:
        return mount_at(wish.path, host.mounts)
    names = [name for number, name in (disk.names if disk else {}).items() if wish.partition in (None, number)]
    return next((use for use in host.uses_of(names) if use.target == wish.path), None)


def _plan_root(request: Request, seen: Observation) -> MountPlan:
    """The root filesystem is only ever grown."""
    current = mount_at("/", seen.host.mounts)
    number = seen.disk.number_of(current.device) if seen.disk and current else None
    if current is None or number is None:
        cause = f"the root filesystem is on {current and (current.device or current.fstype)}, which is no part of it"
        cure = "name the root volume, or leave out `mount` if that is on LVM, RAID or LUKS"
        raise Failure(Code.MOUNT_POINT_TAKEN, cause, cure)
    check_type(MountWish("/"), (current.fstype,))
    return MountPlan(_place(request, seen.disk, number, current.fstype), is_readonly=current.is_readonly)


def _plan(request: Request, seen: Observation) -> MountPlan:
    wish, host, disk = request.wish, seen.host, seen.disk
    listed = line_plan.lines_for(request, disk, host, host.lines)
    current = current_use(wish, disk, host)
    if current:
        place, is_blank = _place_in_use(request, disk, current), False
    else:
        place, is_blank = _place_on_disk(request, seen, listed)
        _refuse_obstacles_to_mounting(request, seen, place)
        wish = replace(wish, leave_as_found=False)  # nothing was found
        request = replace(request, wish=wish)

    own = [line for line, number in listed.items() if (number == place.partition or not disk) and not is_blank]
    obsolete = line_plan.obsolete_lines(wish, own, host)
    if not (own or current or is_blank):
        disabled = line_plan.lines_for(request, disk, host, [line for line in host.all_lines if line.is_disabled])
        own = [line for line, number in disabled.items() if number == place.partition][-1:]
    # The lines for the task's other directories get stable paths from the plans for those.
    clashing = line_plan.clashing_lines(disk, host) if disk else []
    clashing = [line for line in clashing if line not in own and line.directory not in seen.other_paths]

    line = own[0] if own else None  # of several, systemd takes the first
    options = line_plan.options_for(wish, place.fstype, line, current.options if current else ())
    text = own_line.text_of(place.source, wish.path, place.fstype, options)
    edited = {each: line_plan.edited(each, request, place, host) for each in own}
    plan = MountPlan(
        place,
        options,
        is_readonly=_is_readonly(options) or bool(disk and disk.is_readonly),
        format=is_blank,
        renew=line_plan.tags_to_renew(request, place, clashing, host),
        mount=current is None,
        new_line=None if own or wish.leave_as_found else text,
        edits={each: new for each, new in edited.items() if new != each.text or each.is_disabled},
        obsolete=obsolete,
    )
    return _with_remount(plan, current, line.options if line else current.options) if current else plan


def _place(request: Request, disk: Disk | None, number: int, fstype: str) -> Place:
    path = (disk and stable_path(disk, request.id)) or f"/dev/disk/by-id/*{request.id}"
    return Place(disk, number, f"{path}-part{number}" if number else path, fstype)


def _place_in_use(request: Request, disk: Disk | None, current: Mount) -> Place:
    number = disk.number_of(current.device) if disk and current.is_whole else None
    if number is None or request.wish.partition not in (None, number):
        raise Failure(Code.MOUNT_POINT_TAKEN, f"{current.device or current.fstype} is mounted there")
    check_type(request.wish, (current.fstype,))
    return _place(request, disk, number, current.fstype)


def _place_on_disk(request: Request, seen: Observation, listed: Mapping[Line, int]) -> tuple[Place, bool]:
    """Also returns whether the filesystem is yet to be made."""
    wish, disk, content = request.wish, seen.disk, seen.content
    if content and (content.signatures or content.partitions):
        number, fstype = choose_filesystem(wish, content, next(iter(listed.values()), None))
        return _place(request, disk, number, fstype), False
    obstacle = obstacle_to_formatting(
        request,
        content.traces if content else ZEROS,
        is_listed=any(partition_named(line.source, request.id) is not None for line in seen.host.all_lines),
        is_readonly=bool(disk and disk.is_readonly),
    )
    if obstacle and content:
        raise obstacle
    return _place(request, disk, wish.partition or WHOLE_DISK, wish.fstype or "ext4"), obstacle is None


def _refuse_obstacles_to_mounting(request: Request, seen: Observation, place: Place) -> None:
    wish = request.wish
    if place.device and (uses := seen.host.uses_of([place.device])):
        raise Failure(Code.MOUNTED_ELSEWHERE, f"it is mounted on {uses[0].target}")
    line_plan.refuse_lines_elsewhere(request, place, seen.host)
    if below := [mount.target for mount in seen.host.mounts if is_within(mount.target, wish.path)]:
        raise Failure(Code.WOULD_HIDE, f"that would hide the mount on {below[0]}", "unmount it first")
    if seen.holds_files and not wish.hide_existing:
        raise Failure(Code.WOULD_HIDE, "that would hide the files that are there")


def _is_readonly(options: tuple[str, ...]) -> bool:
    return [option for option in options if option in ("ro", "rw")][-1:] == ["ro"]


def _with_remount(plan: MountPlan, current: Mount, options_before: tuple[str, ...]) -> MountPlan:
    """Only what the entry changes is changed on the live mount, which a person may have remounted."""
    before, after = (
        own_line.chosen_options(mount_options.for_the_kernel(each)) for each in (options_before, plan.options)
    )
    dropped = [option for option in before if option not in after]
    added = [option for option in after if option not in before]
    plan = replace(plan, is_readonly=current.is_readonly)
    if not (dropped or added):
        return plan
    if current.fstype == SWAP:
        return replace(plan, later=(*added, *dropped))
    remount = mount_options.for_a_remount(current.live_flags, dropped, added)
    later = mount_options.left_for_the_next_mount(current.fstype, current.filesystem_options, dropped, added)
    return replace(plan, is_readonly=_is_readonly(remount), remount=remount, later=later)
