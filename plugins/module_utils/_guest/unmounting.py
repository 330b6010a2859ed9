# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Making volumes' disks safe to detach."""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from ansible.module_utils.basic import AnsibleModule

from .._errors import Code, Failure
from . import fstab
from .disks import Disk, disk_of, names_volume, not_found, read_disks
from .mounts import Mount, is_within, mount_at, read_mounts
from .outcome import Outcome
from .system import run_program
from .usage import is_claimed, layers_on, processes_using, with_partitions

_CURE = "stop, unmount or deactivate what uses it"
_PATIENCE_SECONDS = 2  # udev and blkid open a disk for a moment whenever it changes


def unmount_all(must_be_present: Mapping[str, bool], outcome: Outcome) -> None:
    """Unmount the volumes, given by id, and take them out of fstab; or fail and leave them mounted."""
    all_disks, mounts = read_disks(), read_mounts()
    disks = {}
    for volume_id, is_required in must_be_present.items():
        if disk := disk_of(volume_id, all_disks):
            disks[volume_id] = disk
        elif is_required:  # this may be the wrong host, and the disk mounted on the right one
            raise not_found(volume_id, all_disks)
    devices = {name for disk in disks.values() for name in with_partitions(disk.name)}
    for volume_id, disk in disks.items():
        _insist_on_idle(volume_id, disk, partial(_visible_use, disk, devices, mounts), outcome)

    with outcome.editing_fstab():
        entries = entries_of(must_be_present, devices, fstab.entries(outcome.fstab), mounts, _device_of)
        unmounted: list[str] = []
        try:
            for mount in reversed([mount for mount in mounts if mount.device in devices]):
                outcome.do(f"unmount {mount.target}", partial(_unmount, outcome.module, mount))
                unmounted.insert(0, mount.target)
            if not outcome.check_mode:
                for volume_id, disk in disks.items():
                    _insist_on_idle(volume_id, disk, partial(_hidden_use, disk), outcome)
        except Failure:
            # A service that still runs would write to the bare directories.
            for target in unmounted:
                with suppress(Failure):
                    mount_again = partial(run_program, outcome.module, "mount", "--target", target)
                    outcome.do(f"mount {target} again", mount_again)
            raise
        outcome.set_fstab(fstab.without(outcome.fstab, entries))


def entries_of(
    volume_ids: Collection[str],
    devices: Collection[str],
    entries: Sequence[fstab.Entry],
    mounts: Sequence[Mount],
    device_of: Callable[[str], str],
) -> list[fstab.Entry]:
    """The lines of fstab that need these volumes, whoever wrote them: one left behind could stop a boot."""

    def needs_them(entry: fstab.Entry) -> bool:
        if any(names_volume(re.sub(r"-part\d+$", "", entry.source), volume_id) for volume_id in volume_ids):
            return True
        mount = mount_at(entry.target, mounts)
        if mount and mount.device not in devices:  # a clone shares its source's UUID and label
            return False
        return device_of(entry.source) in devices or (mount is not None and "bind" in entry.options.split(","))

    return [entry for entry in entries if needs_them(entry)]


def _device_of(source: str) -> str:
    tag, is_tagged, value = source.partition("=")
    path = Path(f"/dev/disk/by-{tag.lower()}", value.strip('"')) if is_tagged else Path(source)
    return path.resolve().name if path.is_relative_to("/dev") else ""


def _visible_use(disk: Disk, released: Collection[str], mounts: Sequence[Mount]) -> str | None:
    if layers := layers_on(disk.name):
        return f"{', '.join(layers)} (LVM, RAID or LUKS) is built on it"
    names = with_partitions(disk.name)
    targets = [mount.target for mount in mounts if mount.device in names]
    for mount in mounts:
        if mount.device not in released and any(is_within(mount.target, target) for target in targets):
            return f"another filesystem is mounted on {mount.target}"
    if users := processes_using(names, targets):
        return f"{' and '.join(targets) or 'it'} is in use by {', '.join(users[:5])}"
    return None


def _hidden_use(disk: Disk) -> str | None:
    return "the kernel still holds it, as swap or for a container" if is_claimed(disk.name) else None


def _insist_on_idle(volume_id: str, disk: Disk, find_use: Callable[[], str | None], outcome: Outcome) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while (use := find_use()) and time.monotonic() < deadline:
        time.sleep(0.2)
    if use:
        cause = f"volume {volume_id} ({disk.device}) is busy: {use}"
        outcome.refuse(Failure(Code.BUSY, cause, _CURE, volume_id=volume_id))


def _unmount(module: AnsibleModule, mount: Mount) -> None:
    if mount_at(mount.target, read_mounts()) != mount:  # it went with a mount that it was a propagated copy of
        return
    try:
        run_program(module, "umount", mount.target)
    except Failure as error:
        raise Failure(Code.BUSY, error.cause, _CURE) from error
