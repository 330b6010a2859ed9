# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Making, mounting, measuring and growing filesystems."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ansible.module_utils.basic import AnsibleModule

from .._errors import Code, Failure
from .system import run_program
from .wish import FILESYSTEMS, SWAP

MOUNTABLE = (*FILESYSTEMS, "ext3", "ext2")  # the older two are never made, but the tools of ext4 serve them


def maker_of(fstype: str) -> str:
    return "mkswap" if fstype == SWAP else f"mkfs.{fstype}"


def grower_of(fstype: str) -> str:
    return {SWAP: "mkswap", "xfs": "xfs_growfs"}.get(fstype, "resize2fs")


def make(module: AnsibleModule, path: str, fstype: str, options: Sequence[str]) -> None:
    run_program(module, maker_of(fstype), *options, path)


def mount(module: AnsibleModule, path: str, mount_point: str, fstype: str, options: Sequence[str]) -> None:
    # nofail would make mount itself succeed without the disk.
    given = [option for option in options if option != "nofail"]
    if fstype == "xfs":
        given.append("nouuid")
    run_program(module, "mount", "-t", fstype, "-o", ",".join(given) or "defaults", path, mount_point)


def remount(module: AnsibleModule, path: str, mount_point: str, options: Sequence[str]) -> None:
    """Given both the device and the directory, mount adds no options from fstab."""
    run_program(module, "mount", "-o", ",".join(["remount", *options]), path, mount_point)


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
