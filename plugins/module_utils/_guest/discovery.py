# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Waiting for volumes' disks to appear, get their links and show their size."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from .._errors import Code, Failure
from .disks import Disk, disk_of, not_found, read_disks, stable_path
from .request import Request

_POLL_SECONDS = 0.1
_NUDGE_SECONDS = 2.0


def wait_for_disks(
    requests: Sequence[Request],
    timeout: float,
    root: Path = Path("/"),
    now: Callable[[], float] = time.monotonic,
    sleep: Callable[[float], None] = time.sleep,
) -> list[Disk | None]:
    """Each volume's disk, once it has a stable path and at least its size. None is a disk that may be missing."""
    next_nudge = now()
    deadline = next_nudge + timeout
    while True:
        disks = read_disks(root)
        found = [disk_of(request, disks) for request in requests]
        lacks = [(lack, disk) for request, disk in zip(requests, found) if (lack := _lack(request, disk, disks))]
        if not lacks:
            return found
        if now() >= deadline:
            raise lacks[0][0]
        if now() >= next_nudge:
            for lack, disk in lacks:
                _nudge(lack.code, disk, root)
            next_nudge = now() + _NUDGE_SECONDS
        sleep(_POLL_SECONDS)


def _lack(request: Request, disk: Disk | None, disks: Sequence[Disk]) -> Failure | None:
    if disk is None:
        return None if request.missing_ok else not_found(request, disks)
    if disk.gibibytes < (min_size := request.min_size or 1):
        cause = f"{request} is {disk.device}, which shows {disk.gibibytes} GiB and not {min_size}"
        return request.failure(Code.DISK_TOO_SMALL, cause)
    if stable_path(disk, request.id) is None:
        return request.failure(Code.NO_STABLE_PATH, f"{request} is {disk.device}, but has no link in /dev/disk/by-id")
    return None


def wait_for_link(request: Request, path: str, timeout: float) -> None:
    """udev makes the links of partitions after that of their disk."""
    deadline = time.monotonic() + timeout
    while not Path(path).exists():
        if time.monotonic() >= deadline:
            raise request.failure(Code.NO_STABLE_PATH, f"{request} has no link {path}")
        time.sleep(_POLL_SECONDS)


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
