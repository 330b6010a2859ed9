# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Taking volumes' disks to mounted filesystems, or swap areas, of their full size."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from .._errors import Code, Failure
from . import filesystems, fstab, growing, mount_options, seal, swap, tags, top_directory
from .discovery import describe_device, wait_for_link
from .disks import Disk, disk_of
from .host import Host, read_host, wake_automounts
from .line_plan import clashing_lines
from .mount_checks import check, directories_of, holds_files, may_write, observe, read_only_obstacle, resolved
from .mount_plan import MountPlan, plan_mount, refusal
from .mounts import is_within, mount_at, read_mounts
from .outcome import Outcome
from .request import Request
from .system import run_program


def mount_all(requests: Sequence[Request], timeout: int, outcome: Outcome) -> list[dict[str, Any]]:
    """Returns the module's `devices`."""
    module, paths = outcome.module, directories_of(requests)
    wake_automounts(paths)
    host = read_host(module)
    wanted = [request for request in requests if request.wish.path]
    wanted = [request for request in wanted if not request.missing_ok or disk_of(request, host.disks)]
    plans = dict(zip(wanted, check(wanted, host, outcome)))
    with outcome.editing_fstab():
        for given in sorted(wanted, key=lambda request: resolved(request).wish.path):  # parents sort first
            request = resolved(given)
            if outcome.changed and not outcome.check_mode and _has_steps(plans[given]):
                # Plan again, now that its parents are mounted.
                plans[given] = plan_mount(request, observe(module, request, read_host(module), paths))
            try:
                _apply(request, plans[given], timeout, outcome)
            except Failure as failure:
                raise request.failure(failure.code, failure.cause, failure.cure) from failure
        if not outcome.check_mode:
            _restore_bind_mounts(directories_of([request for request in wanted if plans[request].mount]), outcome)

    for request in requests:
        if request not in plans:
            _warn_of_twins(request, host, paths, outcome)
    return [_device(request, disk_of(request, host.disks), plans.get(request)) for request in requests]


def _warn_of_twins(request: Request, host: Host, paths: Sequence[str], outcome: Outcome) -> None:
    """A raw disk is never written to, so it keeps the tags that it shares with another."""
    disk = disk_of(request, host.disks)
    outcome.warnings += [
        f"{fstab.PATH} has {line}, which fits {request} and another disk alike. The next boot may take either."
        for line in (clashing_lines(disk, host) if disk else ())
        if line.directory not in paths
    ]


def _device(request: Request, disk: Disk | None, plan: MountPlan | None) -> dict[str, Any]:
    device = describe_device(request.known_id, disk)
    if plan is None:
        return device | {"mount": None, "fstype": None, "partition": None}
    mount = None if request.wish.is_swap else resolved(request).wish.path
    return device | {"mount": mount, "fstype": plan.place.fstype, "partition": plan.place.partition or None}


def _has_steps(plan: MountPlan) -> bool:
    return bool(plan.mount or plan.new_line or plan.edits or plan.obsolete)


def _apply(request: Request, plan: MountPlan, timeout: int, outcome: Outcome) -> None:
    wish, disk = request.wish, plan.place.disk
    if disk is None:
        outcome.warnings.append(f"The disk of {request} isn't attached yet, so it wasn't probed.")
    elif _has_steps(plan) and not outcome.check_mode:
        wait_for_link(request, plan.place.source, timeout)
    _prepare(request, plan, outcome)
    if plan.mount:
        action = f"turned on {request.label} as swap" if wish.is_swap else f"mounted {request.label} on {wish.path}"
        outcome.do(action, lambda: _mount(request, plan, outcome))
    is_live = not (plan.mount and outcome.check_mode)
    has_directory = not (wish.is_swap or wish.is_root)
    if is_live and has_directory and plan.remount:
        _remount(request, plan, outcome)
    # Only now, so that fstab gets nothing that hasn't been seen to work.
    write_lines(request, plan, outcome)
    if plan.later:
        changed = ", ".join(plan.later)
        outcome.warnings.append(f"For {request}, the change of {changed} applies from its next mount or the next boot.")
    if is_live and has_directory:
        _settle_seal(request, outcome)
        if not (plan.remount and outcome.check_mode):  # or else _remount has counted these changes
            _set_top_directory(request, plan, outcome)
    if is_live and disk and wish.grow_filesystem:
        growing.grow(request, plan, disk, outcome)


def _prepare(request: Request, plan: MountPlan, outcome: Outcome) -> None:
    module, source, fstype = outcome.module, plan.place.source, plan.place.fstype
    if plan.format:
        outcome.do(
            f"formatted {request.label} as {fstype}",
            lambda: filesystems.make(module, source, fstype, request.wish.mkfs_options),
        )
    if plan.renew:
        outcome.do(
            f"gave {request.label} a new {' and '.join(plan.renew).replace('LABEL', 'label')}",
            lambda: tags.renew(module, source, fstype, plan.renew, request.id),
        )
    for line in plan.obsolete:
        outcome.take_out(line)
        outcome.do(f"forgot the disk that was on {line.directory}", lambda: fstab.tell_systemd(module))
    is_redirected = any(not line.is_disabled and line.source not in text for line, text in plan.edits.items())
    if plan.mount and is_redirected and not outcome.check_mode:
        # First, because systemd undoes a mount whose line names a device that is missing.
        _edit_lines(plan, outcome)
        fstab.tell_systemd(module)


def _mount(request: Request, plan: MountPlan, outcome: Outcome) -> None:
    wish, place = request.wish, plan.place
    if wish.is_swap:
        swap.turn_on(outcome.module, place.device, plan.options)
        return
    Path(wish.path).mkdir(parents=True, exist_ok=True)
    is_newly_sealed = wish.seal_mount_point and _seal(wish.path, outcome)
    try:
        filesystems.mount(outcome.module, place.source, wish.path, place.fstype, plan.options)
    except Failure:
        if is_newly_sealed:
            seal.unseal(wish.path)
        raise
    mount = mount_at(wish.path, read_mounts())
    if mount is None or mount.device != place.device:
        raise Failure(Code.MOUNT_VANISHED, f"something on this host unmounted {wish.path} at once")


def _remount(request: Request, plan: MountPlan, outcome: Outcome) -> None:
    if plan.is_readonly or outcome.check_mode:  # the owner is set while that is still possible
        _set_top_directory(request, plan, outcome)
    remount = partial(filesystems.remount, outcome.module, plan.place.source, request.wish.path, plan.remount)
    outcome.do(f"remounted {request.label}", remount)


def write_lines(request: Request, plan: MountPlan, outcome: Outcome) -> None:
    _edit_lines(plan, outcome)
    if plan.new_line:
        outcome.set_fstab(fstab.added(outcome.fstab, plan.new_line, request.wish.path))
    if plan.edits:
        outcome.actions.append(f"updated the line of {request.label} in {fstab.PATH}")
    elif plan.new_line and not plan.mount:
        outcome.actions.append(f"added {request.label} to {fstab.PATH}")


def _edit_lines(plan: MountPlan, outcome: Outcome) -> None:
    for line, text in plan.edits.items():
        outcome.set_fstab(fstab.replaced(outcome.fstab, line, text))


def _seal(path: str, outcome: Outcome) -> bool:
    """Returns whether that is a change."""
    try:
        is_open = seal.takes_writes(path)
        if is_open and not outcome.check_mode:
            seal.seal(path)
    except OSError as error:
        outcome.warnings.append(
            f"The directory under {path} can't be sealed ({error.strerror}), so it takes writes while its volume is "
            "absent. Set `seal_mount_point: false` to accept that."
        )
        return False
    return is_open


def _settle_seal(request: Request, outcome: Outcome) -> None:
    path = request.wish.path
    if not request.wish.seal_mount_point:
        if seal.is_sealed(path):
            outcome.do(f"unsealed the directory under {path}", lambda: seal.unseal(path))
    elif not request.wish.leave_as_found and _seal(path, outcome):
        outcome.actions.append(f"sealed the directory under {path}")


def _set_top_directory(request: Request, plan: MountPlan, outcome: Outcome) -> None:
    changes = top_directory.permission_changes(request.wish)
    if may_write(request, plan):
        changes = top_directory.label_changes(outcome.module, request.wish.path) | changes
    elif changes:
        raise refusal(request, read_only_obstacle())
    if changes:
        with _writable(request, plan, outcome):
            for action, change in changes.items():
                outcome.do(action, change)


@contextmanager
def _writable(request: Request, plan: MountPlan, outcome: Outcome) -> Iterator[None]:
    mount = mount_at(request.wish.path, read_mounts())
    if mount is None or not mount.is_readonly or outcome.check_mode:
        yield
        return
    remount = partial(filesystems.remount, outcome.module, plan.place.source, mount.target)
    remount(mount_options.overlaid(mount.live_flags, ["rw"]))
    try:
        yield
    finally:
        remount(mount.live_flags)


def _restore_bind_mounts(mounted: Sequence[str], outcome: Outcome) -> None:
    """Those that a release of these directories commented out. Services would find their own directories empty."""
    for line in fstab.lines(outcome.fstab, os.path.realpath):
        if not (line.is_disabled and line.is_bind and any(is_within(line.source, path) for path in mounted)):
            continue
        active = [other.directory for other in fstab.lines(outcome.fstab, os.path.realpath) if not other.is_disabled]
        if line.directory in active:
            continue
        target = Path(line.directory)
        if not Path(line.source).exists() or not target.is_dir() or os.path.ismount(target) or holds_files(target):
            reason = "its source is missing, or its directory isn't free"
            outcome.warnings.append(f"The line for {line} in {fstab.PATH} stays a comment, because {reason}.")
            continue
        command = ("mount", "-o", ",".join(line.options), line.source, line.directory)
        outcome.do(f"mounted {line} again", partial(run_program, outcome.module, *command))
        outcome.set_fstab(fstab.replaced(outcome.fstab, line, line.text))
