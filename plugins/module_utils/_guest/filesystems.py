# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Probing, making and growing filesystems."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .errors import GuestError
from .system import run

TYPES = ("ext4", "xfs")
_EDGE = 2**20


@dataclass(frozen=True)
class Content:
    signatures: tuple[str, ...] = ()
    has_zeroed_edges: bool = True


def probe(path: str) -> Content:
    """Read the disk itself, not udev's memory of it. A disk that can't be read is an error, never blank."""
    try:
        with Path(path).open("rb") as disk:
            # The kernel may still cache what the disk held before another server wrote to it.
            os.posix_fadvise(disk.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
            edges = disk.read(_EDGE)
            disk.seek(-_EDGE, os.SEEK_END)
            edges += disk.read(_EDGE)
        # Unlike blkid, wipefs lists every signature, and its exit status tells "nothing" from "failed".
        signatures = run("wipefs", "--no-act", "--noheadings", "--output", "TYPE", path).split()
    except (OSError, GuestError) as error:
        raise GuestError(
            "probe_failed", f"Can't tell what {path} holds, so it stays as it is: {str(error).rstrip('.')}."
        ) from error
    return Content(tuple(sorted(set(signatures))), edges == bytes(2 * _EDGE))


def make(path: str, fstype: str, options: Sequence[str]) -> None:
    run(f"mkfs.{fstype}", "-q", *options, path)


def size(path: str, mount_point: str, fstype: str) -> int:
    """Of a mounted filesystem, in bytes, its own overhead included."""
    if fstype == "xfs":
        report, pattern = run("xfs_growfs", "-n", mount_point), r"^data\s*=\s*bsize=(\d+)\s+blocks=(\d+)"
    else:
        report, pattern = run("dumpe2fs", "-h", path), r"^Block count:\s*(\d+).*?^Block size:\s*(\d+)"
    match = re.search(pattern, report, re.MULTILINE | re.DOTALL)
    if match is None:
        raise GuestError("probe_failed", f"Can't read the size of the {fstype} filesystem on {path}.")
    return int(match[1]) * int(match[2])


def grow(path: str, mount_point: str, fstype: str) -> None:
    if fstype == "xfs":
        run("xfs_growfs", "-d", mount_point)
    else:
        run("resize2fs", path)
