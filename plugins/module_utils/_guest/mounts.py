# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""What is mounted, as the kernel tells it."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath


@dataclass(frozen=True)
class Mount:
    device: str  # the kernel's name for it, such as vdb1 or dm-0; empty if it has no block device
    target: str
    fstype: str
    is_readonly: bool = False
    is_whole: bool = True  # false for a bind mount of a directory inside the filesystem


def read_mounts(root: Path = Path("/")) -> list[Mount]:
    """Oldest first."""
    mounts = []
    for line in os.fsdecode((root / "proc/self/mountinfo").read_bytes()).rstrip("\n").split("\n"):
        head, tail = line.split(" - ", 1)
        _, _, number, subtree, target, options, *_ = head.split(" ")
        fstype, source, _ = tail.split(" ", 2)
        block = root / "sys/dev/block" / number
        if not block.exists() and source.startswith("/dev/"):  # btrfs makes up its device numbers
            block = root / unescape(source).lstrip("/")
        device = block.resolve().name if block.exists() else ""
        mounts.append(Mount(device, unescape(target), fstype, "ro" in options.split(","), subtree == "/"))
    return mounts


def mount_at(path: str, mounts: Sequence[Mount]) -> Mount | None:
    """The topmost mount on exactly this directory."""
    return next((mount for mount in reversed(mounts) if mount.target == path), None)


def is_within(path: str, directory: str) -> bool:
    return PurePosixPath(path).is_relative_to(directory)


def unescape(field: str) -> str:
    """Undo the octal escapes of fstab and mountinfo."""
    return re.sub(r"\\([0-7]{3})", lambda match: chr(int(match[1], 8)), field)


def escape(field: str) -> str:
    """These four and no more: systemd reads fstab through glibc, which decodes no others."""
    return re.sub(r"[ \t\n\\]", lambda match: f"\\{ord(match[0]):03o}", field)
