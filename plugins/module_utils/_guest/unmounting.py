# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Making volumes' disks safe to detach."""

from __future__ import annotations

import time
from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path, PurePosixPath

from ansible.module_utils.basic import AnsibleModule

from .._errors import Code, Failure
from . import filesystems, fstab, own_line, seal, swap
from .disks import Disk, disk_of, not_found
from .host import AUTOMOUNT, Host, read_host
from .mount_checks import resolved
from .mounts import Mount, is_within, mount_at, read_mounts
from .outcome import Outcome
from .release_plan import Leaving, ReleasePlan, plan_release
from .request import Request
from .system import run_program
from .usage import containers_using, is_claimed, layers_on, loop_devices_in, processes_using
from .wish import SWAP

_CURE = "stop, unmount or deactivate what uses it"
_PATIENCE_SECONDS = 2  # udev and blkid open a disk for a moment whenever it changes


def unmount_all(requests: Sequence[Request], outcome: Outcome) -> None:
    """Unmount the volumes and take them out of fstab, or fail and leave them mounted."""
    host = read_host(outcome.module)
    volumes = [_leaving(outcome.module, resolved(request), host) for request in requests]
    owners = {name: volume.request for volume in volumes for name in volume.devices}
    plan = plan_release(volumes, host)
    for volume in volumes:
        if volume.disk:
            find_use = partial(_visible_use, volume.request, volume.disk, owners, host)
            _insist_on_idle(volume.request, volume.disk, find_use, outcome)
    outcome.warnings += plan.warnings

    uses = host.uses_of(owners)
    with outcome.editing_fstab(), ExitStack() as undo:  # a service that still runs would write to the bare directories
        _unseal(_directories_to_unseal(volumes, plan, host), uses, undo, outcome)
        for use in reversed(uses):
            label = owners[use.device].label
            action = f"turned off {label} as swap" if use.fstype == SWAP else f"unmounted {label} from {use.target}"
            outcome.do(action, partial(_end_use, outcome.module, owners[use.device], use))
            undo.callback(_resume_use, use, label, outcome)
        for line in plan.lines:
            if any(mount.fstype == AUTOMOUNT and mount.target == line.directory for mount in host.mounts):
                outcome.do(f"stopped the automount on {line.directory}", partial(_stop_automount, outcome.module, line))
        for volume in volumes:
            if volume.disk and not outcome.check_mode:
                _insist_on_idle(volume.request, volume.disk, partial(_hidden_use, volume.disk), outcome)
        _take_out_lines(plan, uses, outcome)
        undo.pop_all()


def _leaving(module: AnsibleModule, request: Request, host: Host) -> Leaving:
    disk = disk_of(request, host.disks)
    if disk is None:
        if not request.missing_ok:  # this may be the wrong host, and the disk mounted on the right one
            raise not_found(request, host.disks)
        return Leaving(request, None)
    if any(use.target == "/" for use in host.uses_of([*disk.names.values(), *layers_on(disk.name)])):
        raise request.failure(Code.BUSY, f"{request} holds this host's root filesystem", "leave it out of the release")
    return Leaving(request, disk, _volume_groups(module, disk, host))


def _volume_groups(module: AnsibleModule, disk: Disk, host: Host) -> tuple[str, ...]:
    """Empty if LVM can't tell, as when the disk is a clone of another that is here too."""
    names = set(disk.names.values())
    members = names & host.devices.get("TYPE=LVM2_member", frozenset())
    if not members or any(
        tag.startswith("UUID=") and each & members and each - names for tag, each in host.devices.items()
    ):
        return ()
    try:
        paths = [f"/dev/{name}" for name in sorted(members)]
        return tuple(run_program(module, "pvs", "--readonly", "--noheadings", "--options", "vg_name", *paths).split())
    except Failure:
        return ()


def _directories_to_unseal(volumes: Sequence[Leaving], plan: ReleasePlan, host: Host) -> list[str]:
    """Those of the volumes that no other disk has taken over."""
    devices = {name for volume in volumes for name in volume.devices}
    own = {use.target for use in host.uses_of(devices)} | {line.directory for line in plan.lines}
    own |= {volume.request.wish.path for volume in volumes if volume.disk}
    taken = {line.directory for line in host.lines if line not in plan.lines}
    taken |= {mount.target for mount in host.mounts if mount.device not in devices and mount.fstype != AUTOMOUNT}
    return [directory for directory in sorted(own - taken) if directory.startswith("/") and seal.is_sealed(directory)]


def _unseal(directories: Sequence[str], uses: Sequence[Mount], undo: ExitStack, outcome: Outcome) -> None:
    """Before the unmounts, because a child's directory is inside its parent's filesystem."""
    for directory in directories:
        if not outcome.check_mode:
            try:
                seal.unseal(directory)
            except OSError as error:  # such as in a parent that is read-only now
                outcome.warnings.append(f"The directory under {directory} stays sealed: {error.strerror}.")
                continue
            undo.callback(seal.seal, directory)
        if not any(use.target == directory for use in uses):
            outcome.actions.append(f"unsealed {directory}")


def _take_out_lines(plan: ReleasePlan, uses: Sequence[Mount], outcome: Outcome) -> None:
    for line, request in plan.lines.items():
        outcome.take_out(line)
        if own_line.is_ours(line) and not any(use.target == line.directory for use in uses):
            outcome.actions.append(f"removed {request.label} from {fstab.PATH}")


def _visible_use(request: Request, disk: Disk, released: Collection[str], host: Host) -> str | None:
    if layers := layers_on(disk.name):
        lines = [f"; /etc/fstab has {line}" for line in host.lines if host.devices_of(line) & set(layers)]
        return f"{', '.join(layers)} (LVM, RAID or LUKS) is built on it{''.join(lines)}"
    names = list(disk.names.values())
    targets = [mount.target for mount in host.mounts if mount.device in names]
    for mount in host.mounts:
        is_other = mount.device not in released and not (mount.fstype == AUTOMOUNT and mount.target in targets)
        if is_other and any(is_within(mount.target, target) for target in targets):
            return f"another filesystem is mounted on {mount.target}"
    if use := _use_as_swap(request, disk, targets, host):
        return use
    if users := [*loop_devices_in([*targets, *(f"/dev/{name}" for name in names)]), *processes_using(names, targets)]:
        return f"{' and '.join(targets) or 'it'} is in use by {', '.join(users[:5])}"
    if users := containers_using(names):
        return f"it is also mounted in the container of {', '.join(users[:5])}"
    return None


def _use_as_swap(request: Request, disk: Disk, targets: Sequence[str], host: Host) -> str | None:
    """Swap is turned off only if an entry asks for it, or once did."""
    own_lines = [
        line for line in host.lines if own_line.is_ours(line) and host.fits(line, request.id, disk) is not None
    ]
    is_described = request.wish.is_swap or any(line.fstype == SWAP for line in own_lines)
    for area in host.swaps:
        is_on_disk = area.device in disk.names.values()
        if (is_on_disk and not is_described) or any(is_within(area.path, target) for target in targets):
            return f"{area.path} is in use as swap"
        if is_on_disk and not swap.can_do_without(disk.names.values()):
            return "what is swapped out to it doesn't fit in memory"
    return None


def _hidden_use(disk: Disk) -> str | None:
    return "the kernel still holds it, for a container or after a lazy unmount" if is_claimed(disk.name) else None


def _insist_on_idle(request: Request, disk: Disk, find_use: Callable[[], str | None], outcome: Outcome) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while (use := find_use()) and time.monotonic() < deadline:
        time.sleep(0.2)
    if use:
        outcome.refuse(request, Failure(Code.BUSY, f"{request} ({disk.device}) is busy: {use}", _CURE))


def _end_use(module: AnsibleModule, request: Request, use: Mount) -> None:
    try:
        if use.fstype == SWAP:
            swap.turn_off(module, use.device)
        elif mount_at(use.target, read_mounts()) == use:  # or it went with a mount that it was a propagated copy of
            run_program(module, "umount", use.target)
    except Failure as error:
        raise request.failure(Code.BUSY, f"{request} is busy: {error.cause}", _CURE) from error


def _resume_use(use: Mount, label: str, outcome: Outcome) -> None:
    try:
        action = f"turned on {label} as swap" if use.fstype == SWAP else f"mounted {label} on {use.target}"
        outcome.do(f"{action} again", partial(_resume, outcome.module, use))
    except Failure as failure:
        outcome.warnings.append(f"The release failed, and {label} can't be put back into use: {failure.cause}.")


def _resume(module: AnsibleModule, use: Mount) -> None:
    """As it was, and not as fstab has it: there may be no line, or one that fits a clone too."""
    mounts = [mount for mount in read_mounts() if mount.device == use.device]
    base = next((mount for mount in mounts if is_within(use.subtree, mount.subtree)), None)
    if use.fstype == SWAP:
        swap.turn_on(module, use.device, use.options)
    elif any(mount.target == use.target for mount in mounts):
        return
    elif base:
        source = Path(base.target, PurePosixPath(use.subtree).relative_to(base.subtree))
        run_program(module, "mount", "-o", ",".join(["bind", *use.flags]), str(source), use.target)
    elif use.is_whole:
        filesystems.mount(module, f"/dev/{use.device}", use.target, use.fstype, use.options)
    else:
        run_program(module, "mount", "--target", use.target)


def _stop_automount(module: AnsibleModule, line: fstab.Line) -> None:
    unit = run_program(module, "systemd-escape", "--path", "--suffix=automount", line.directory).strip()
    run_program(module, "systemctl", "stop", unit)
