# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Waiting for volumes' disks to appear, get their links and show their size."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from .._errors import Code, Failure
from .disks import Disk, disk_of, not_found, read_disks, stable_path

_POLL_SECONDS = 0.1
_NUDGE_SECONDS = 2.0


def wait_for_disks(
    min_sizes: Mapping[str, int | None],
    timeout: float,
    root: Path = Path("/"),
    now: Callable[[], float] = time.monotonic,
    sleep: Callable[[float], None] = time.sleep,
) -> dict[str, Disk]:
    """Each volume's disk, by volume id, once it has a stable path and at least its size in GiB."""
    next_nudge = now()
    deadline = next_nudge + timeout
    while True:
        disks = read_disks(root)
        found = {volume_id: disk_of(volume_id, disks) for volume_id in min_sizes}
        lacks = {key: lack for key, disk in found.items() if (lack := _lack(key, min_sizes[key], disk, disks))}
        if not lacks:
            return {volume_id: disk for volume_id, disk in found.items() if disk}
        if now() >= deadline:
            raise next(iter(lacks.values()))
        if now() >= next_nudge:
            for volume_id, lack in lacks.items():
                _nudge(lack.code, found[volume_id], root)
            next_nudge = now() + _NUDGE_SECONDS
        sleep(_POLL_SECONDS)


def _lack(volume_id: str, min_size: int | None, disk: Disk | None, disks: Sequence[Disk]) -> Failure | None:
    if disk is None:
        return not_found(volume_id, disks)
    if disk.gibibytes < (min_size or 1):
        cause = f"volume {volume_id} is {disk.device}, which shows {disk.gibibytes} GiB and not {min_size or 1}"
        return Failure(Code.DISK_TOO_SMALL, cause, volume_id=volume_id)
    if stable_path(disk, volume_id) is None:
        cause = f"volume {volume_id} is {disk.device}, but has no link in /dev/disk/by-id"
        return Failure(Code.NO_STABLE_PATH, cause, volume_id=volume_id)
    return None


def _nudge(code: Code, disk: Disk | None, root: Path) -> None:
    """Ask the kernel to look again. That takes root; without it we can only wait."""
    if disk is None:
        pattern, request = "sys/class/scsi_host/*/scan", "- - -"
    elif code is Code.DISK_TOO_SMALL:
        pattern, request = f"sys/block/{disk.name}/device/rescan", "1"
    else:
        pattern, request = f"sys/block/{disk.name}/uevent", "change"
    for control in root.glob(pattern):
        with suppress(OSError):
            control.write_text(request)


def describe_device(volume_id: str | None, disk: Disk | None) -> dict[str, Any]:
    """An entry of the modules' `devices`."""
    return {
        "volume_id": volume_id,
        "path": stable_path(disk, volume_id) if disk and volume_id else None,
        "device": disk.device if disk else None,
        "size": disk.gibibytes if disk else None,
        "size_bytes": disk.size if disk else None,
    }
