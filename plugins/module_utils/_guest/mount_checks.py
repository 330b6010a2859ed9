# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Looking at the host and the disks, and refusing whatever can be seen to be wrong before anything is written."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ansible.module_utils.basic import AnsibleModule

from .._errors import Code, Failure
from .._options import refuse_repeats
from . import filesystems, kernel, mount_options, seal, tags, top_directory
from .content import Content, probe
from .disks import Disk, disk_of
from .growing import room_for
from .host import Host
from .mount_plan import MountPlan, Observation, current_use, plan_mount, refusal
from .mounts import is_within, mount_at
from .outcome import Outcome
from .request import Request
from .system import find_program


def resolved(request: Request) -> Request:
    """With the directory as the kernel will name it."""
    wish = request.wish
    return replace(request, wish=replace(wish, path=os.path.realpath(wish.path))) if wish.path[:1] == "/" else request


def directories_of(requests: Sequence[Request]) -> list[str]:
    paths = [resolved(request).wish.path for request in requests]
    return [path for path in paths if path.startswith("/")]


def check(requests: Sequence[Request], host: Host, outcome: Outcome) -> list[MountPlan]:
    """Takes volumes that aren't raw, with or without their disks."""
    paths = directories_of(requests)
    refuse_repeats(f"the mount {path}" for path in paths)
    unmounted = [path for path in paths if not mount_at(path, host.mounts)]
    plans = []
    for request in map(resolved, requests):
        path = request.wish.path
        seen = observe(outcome.module, request, host, paths)
        is_in_sight = not any(other != path and is_within(path, other) for other in unmounted)
        # Under a parent that is yet to be mounted, what counts is in that parent's filesystem.
        plan = plan_mount(request, seen if is_in_sight else replace(seen, holds_files=False))
        try:
            _check_options(request, plan)
            _check_writes(request, plan, is_in_sight=is_in_sight)
        except Failure as obstacle:
            raise refusal(request, obstacle) from None
        try:
            _check_accounts_and_programs(outcome.module, request, plan)
        except Failure as failure:
            outcome.refuse(request, failure)
        plans.append(plan)
    return plans


def observe(module: AnsibleModule, request: Request, host: Host, paths: Sequence[str]) -> Observation:
    wish, disk = request.wish, disk_of(request, host.disks)
    seen = Observation(host, disk, other_paths=frozenset(paths) - {wish.path, "/"})
    if current_use(wish, disk, host):
        return seen
    try:
        content = content_of(module, disk) if disk else Content.from_holds(request.holds) if request.holds else None
    except Failure as obstacle:
        raise refusal(request, obstacle) from None
    return replace(seen, content=content, holds_files=not wish.is_swap and holds_files(Path(wish.path)))


def content_of(module: AnsibleModule, disk: Disk) -> Content:
    return probe(module, disk.device, {partition.number: f"/dev/{partition.name}" for partition in disk.partitions})


def holds_files(path: Path) -> bool:
    """Empty directories don't count: earlier mounts leave them behind."""
    if path.is_dir() and not path.is_symlink():
        return any(holds_files(child) for child in path.iterdir())
    return os.path.lexists(path)


def may_write(request: Request, plan: MountPlan) -> bool:
    """Whether the top directory may be changed. A mount that the entry makes read-only is writable for that moment."""
    if not plan.is_readonly:
        return True
    is_fixed = {"noload", "norecovery"} & set(plan.options) or (plan.place.disk and plan.place.disk.is_readonly)
    return "ro" in (request.wish.mount_options or ()) and not is_fixed


def read_only_obstacle() -> Failure:
    return Failure(Code.READ_ONLY, "it is read-only, and its owner or mode differs from the entry's")


def _check_options(request: Request, plan: MountPlan) -> None:
    is_type_known = plan.place.disk or request.holds or request.wish.fstype
    if (plan.mount or plan.remount) and is_type_known and not request.wish.is_swap:
        kernel.check_mount_options(plan.place.fstype, mount_options.for_the_filesystem(plan.options))


def _check_writes(request: Request, plan: MountPlan, *, is_in_sight: bool) -> None:
    wish = request.wish
    if wish.is_swap or wish.is_root:
        return
    if not plan.mount and not may_write(request, plan) and top_directory.permission_changes(wish):
        raise read_only_obstacle()
    if plan.mount and is_in_sight and not Path(wish.path).exists():
        parent = next(each for each in Path(wish.path).parents if each.exists())
        is_sealed = not os.path.ismount(parent) and seal.is_sealed(str(parent))
        if is_sealed or not parent.is_dir() or os.statvfs(parent).f_flag & os.ST_RDONLY:
            cure = "mount the volume that belongs there first" if is_sealed else "choose another directory"
            raise Failure(Code.CANNOT_MOUNT, f"no directory can be made in {parent}", cure)


def _check_accounts_and_programs(module: AnsibleModule, request: Request, plan: MountPlan) -> None:
    wish, place = request.wish, plan.place
    if not (wish.is_swap or wish.is_root):
        top_directory.owner_ids(wish)
    needs = {
        filesystems.maker_of(place.fstype): plan.format,
        "restorecon": plan.format and not wish.is_swap and module.selinux_enabled(),
        tags.renewer_of(place.fstype): plan.renew,
    }
    programs = [program for program, is_needed in needs.items() if is_needed]
    if wish.grow_filesystem:
        programs.append(filesystems.grower_of(place.fstype))
        if place.disk and room_for(module, place.disk, place.partition, request.min_size).grows_partition:
            programs += ["sfdisk", "partx"]
    for program in programs:
        find_program(module, program)
