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

from ansible.module_utils.basic import AnsibleModule

from .._errors import Code, Failure
from .system import run_program

_EDGE = 2**20


@dataclass(frozen=True)
class Content:
    signatures: tuple[str, ...] = ()
    has_zeroed_edges: bool = True


def probe(module: AnsibleModule, path: str) -> Content:
    """Read the disk itself, not udev's memory of it. A disk that can't be read is an error, never blank."""
    try:
        with Path(path).open("rb") as disk:
            # The kernel may still cache what the disk held before another server wrote to it.
            os.posix_fadvise(disk.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
            edges = disk.read(_EDGE)
            disk.seek(-_EDGE, os.SEEK_END)
            edges += disk.read(_EDGE)
        # Unlike blkid, wipefs lists every signature, and its exit status tells "nothing" from "failed".
        signatures = run_program(module, "wipefs", "--no-act", "--noheadings", "--output", "TYPE", path).split()
    except (OSError, Failure) as error:
        raise Failure(Code.PROBE_FAILED, f"{path} can't be read, so it stays as it is: {error}") from error
    return Content(tuple(sorted(set(signatures))), edges == bytes(2 * _EDGE))


def make(module: AnsibleModule, path: str, fstype: str, options: Sequence[str]) -> None:
    run_program(module, f"mkfs.{fstype}", "-q", *options, path)


def size(module: AnsibleModule, path: str, mount_point: str, fstype: str) -> int:
    """Of a mounted filesystem, in bytes, its own overhead included."""
    if fstype == "xfs":
        report = run_program(module, "xfs_growfs", "-n", mount_point)
        pattern = r"^data\s*=\s*bsize=(\d+)\s+blocks=(\d+)"
    else:
        report = run_program(module, "dumpe2fs", "-h", path)
        pattern = r"^Block count:\s*(\d+).*?^Block size:\s*(\d+)"
    match = re.search(pattern, report, re.MULTILINE | re.DOTALL)
    if match is None:
        raise Failure(Code.PROBE_FAILED, f"the size of the {fstype} filesystem on {path} can't be read")
    return int(match[1]) * int(match[2])


def grow(module: AnsibleModule, path: str, mount_point: str, fstype: str) -> None:
    if fstype == "xfs":
        run_program(module, "xfs_growfs", "-d", mount_point)
    else:
        run_program(module, "resize2fs", path)
