# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Taking volumes' disks to mounted filesystems of their full size."""

from __future__ import annotations

import grp
import os
import pwd
import stat
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from .._errors import Code, Failure
from .._options import refuse_repeats
from . import filesystems, fstab
from .discovery import describe_device, wait_for_disks
from .disks import GIB, Disk, disk_of, read_disks
from .mount_plan import HostObservation, MountPlan, plan_mount
from .mounts import is_within, mount_at, read_mounts
from .outcome import Outcome
from .system import find_program, run_program
from .wish import MountWish

# Both filesystems leave a short tail of the disk unused, and volumes grow by whole GiB.
_SLACK = GIB // 4
_UNCHANGED = -1  # as chown takes it
NEW_VOLUME = "(new)"  # in check mode, the id of a volume that is yet to be made


@dataclass(frozen=True)
class Request:
    volume_id: str
    wish: MountWish
    min_size: int | None = None


def check(requests: Sequence[Request], outcome: Outcome) -> list[MountPlan]:
    """Refuse whatever can be seen to be wrong before anything is written, with or without the disks."""
    requests = [_resolved(request) for request in requests]
    paths = [request.wish.path for request in requests]
    refuse_repeats(f"the mount {path}" for path in paths)
    disks, mounts = read_disks(), read_mounts()
    unmounted = [path for path in paths if not mount_at(path, mounts)]
    plans = []
    for request in requests:
        seen = _observe(outcome.module, request, disk_of(request.volume_id, disks))
        if any(path != request.wish.path and is_within(request.wish.path, path) for path in unmounted):
            seen = replace(seen, holds_files=False)  # what counts is in the parent's filesystem, not yet in sight
        plan = plan_mount(request.volume_id, request.wish, seen)
        try:
            _owner_ids(request.wish)
            if plan.mount and (plan.format or plan.entry.fstype == "xfs"):
                find_program(outcome.module, f"mkfs.{plan.entry.fstype}")
        except Failure as failure:
            outcome.refuse(failure)
        plans.append(plan)
    return plans


def mount_all(requests: Sequence[Request], timeout: int, outcome: Outcome) -> list[dict[str, Any]]:
    if not outcome.check_mode:
        wait_for_disks({request.volume_id: request.min_size for request in requests}, timeout)
    plans = dict(zip(requests, check(requests, outcome)))
    disks = read_disks()
    devices = {}
    with outcome.editing_fstab():
        for request in sorted(requests, key=lambda request: _resolved(request).wish.path):  # parents sort first
            disk = disk_of(request.volume_id, disks)
            plan = plans[request]
            if disk is None:
                outcome.warnings.append(f"The disk for {plan.entry.target} isn't attached yet, so it wasn't probed.")
            elif plan.mount and not outcome.check_mode:  # again, now that its parents are mounted
                placed = _resolved(request)
                plan = plan_mount(placed.volume_id, placed.wish, _observe(outcome.module, placed, disk))
            _apply(request.wish, plan, outcome)
            if disk and not (plan.mount and outcome.check_mode):
                _grow(request, disk, plan.entry, outcome)
                _set_permissions(request.wish, plan.entry.target, outcome)
            devices[request] = describe_device(None if request.volume_id == NEW_VOLUME else request.volume_id, disk)
            devices[request] |= {"mount": plan.entry.target, "fstype": plan.entry.fstype}
    return [devices[request] for request in requests]


def _resolved(request: Request) -> Request:
    return replace(request, wish=replace(request.wish, path=os.path.realpath(request.wish.path)))


def _observe(module: AnsibleModule, request: Request, disk: Disk | None) -> HostObservation:
    mounts = tuple(read_mounts())
    entries = tuple(fstab.entries(fstab.read()))
    by_id = [entry.source for entry in entries if entry.source.startswith("/dev/disk/by-id/")]
    missing = frozenset(source for source in by_id if not Path(source).exists())
    seen = HostObservation(disk, mounts=mounts, fstab=entries, missing_sources=missing)
    if mount_at(request.wish.path, mounts):
        return seen
    content = filesystems.probe(module, disk.device) if disk else filesystems.Content()
    return replace(seen, content=content, holds_files=holds_files(Path(request.wish.path)))


def holds_files(path: Path) -> bool:
    """Empty directories don't count: earlier mounts leave them behind."""
    if path.is_dir() and not path.is_symlink():
        return any(holds_files(child) for child in path.iterdir())
    return os.path.lexists(path)


def _apply(wish: MountWish, plan: MountPlan, outcome: Outcome) -> None:
    entry, module = plan.entry, outcome.module
    if plan.format:
        outcome.do(
            f"format {entry.source} as {entry.fstype}",
            lambda: filesystems.make(module, entry.source, entry.fstype, wish.mkfs_options),
        )
    if plan.obsolete:
        outcome.set_fstab(fstab.without(outcome.fstab, plan.obsolete))
        outcome.do(f"forget the disk that was on {entry.target}", lambda: fstab.tell_systemd(module))
    if plan.mount:
        outcome.do(f"mount {entry.source} on {entry.target}", lambda: _mount(module, entry))
    if plan.remount:
        command = ["mount", "-o", f"remount,{entry.options}", entry.source, entry.target]
        outcome.do(f"remount {entry.target}", lambda: run_program(module, *command))
    # Last, so that fstab only ever gets what has been seen to work.
    outcome.set_fstab(fstab.with_entry(outcome.fstab, entry))


def _mount(module: AnsibleModule, entry: fstab.Entry) -> None:
    Path(entry.target).mkdir(parents=True, exist_ok=True)
    # nofail would make mount itself succeed without the disk.
    options = ",".join(option for option in entry.options.split(",") if option != "nofail")
    run_program(module, "mount", "-t", entry.fstype, "-o", options, entry.source, entry.target)


def _grow(request: Request, disk: Disk, entry: fstab.Entry, outcome: Outcome) -> None:
    mount = mount_at(entry.target, read_mounts())
    if mount is None or mount.device != disk.name:
        cause = f"something on this host unmounted {entry.target} at once"
        raise Failure(Code.MOUNT_VANISHED, cause, volume_id=request.volume_id)
    filesystem = (outcome.module, entry.source, entry.target, entry.fstype)
    room = max(disk.size, (request.min_size or 0) * GIB)  # in check mode the disk is yet to grow
    if not mount.is_readonly and filesystems.size(*filesystem) + _SLACK < room:
        outcome.do(f"grow {entry.target}", lambda: filesystems.grow(*filesystem))


def _set_permissions(wish: MountWish, target: str, outcome: Outcome) -> None:
    path = Path(target)
    found = path.stat()
    try:
        user, group = _owner_ids(wish)
    except Failure:  # only check mode gets this far
        outcome.actions.append(f"set the owner of {target}")
    else:
        if user not in (_UNCHANGED, found.st_uid) or group not in (_UNCHANGED, found.st_gid):
            outcome.do(f"set the owner of {target}", lambda: os.chown(path, user, group))
    mode = wish.mode
    if mode is not None and mode != stat.S_IMODE(found.st_mode):
        outcome.do(f"set the mode of {target} to {mode:04o}", lambda: path.chmod(mode))


def _owner_ids(wish: MountWish) -> tuple[int, int]:
    def number(name: str | None, kind: str, look_up: Callable[[str], int]) -> int:
        if name is None:
            return _UNCHANGED
        try:
            return int(name) if name.isdecimal() else look_up(name)
        except KeyError:
            raise Failure(Code.UNKNOWN_OWNER, f"this host has no {kind} {name} to own {wish.path}") from None

    return (
        number(wish.owner, "user", lambda name: pwd.getpwnam(name).pw_uid),
        number(wish.group, "group", lambda name: grp.getgrnam(name).gr_gid),
    )
