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

from . import mount_options


@dataclass(frozen=True)
class Mount:
    device: str  # the kernel's name for it, such as vdb1 or dm-0; empty if it has no block device
    target: str
    fstype: str
    flags: tuple[str, ...] = ("rw", "relatime")
    filesystem_options: tuple[str, ...] = ()
    subtree: str = "/"  # for a bind mount, the directory of the filesystem that it shows

    @property
    def is_readonly(self) -> bool:
        return "ro" in (*self.flags, *self.filesystem_options)

    @property
    def is_whole(self) -> bool:
        return self.subtree == "/"

    @property
    def live_flags(self) -> tuple[str, ...]:
        """What a remount must be given to change nothing."""
        shared = [option for option in self.options if option in ("sync", "dirsync", "lazytime", "strictatime")]
        return mount_options.overlaid(self.flags, ["ro" if self.is_readonly else "rw", *shared])

    @property
    def options(self) -> tuple[str, ...]:
        """What it takes to mount it like this again."""
        return mount_options.asked_for(self.flags, self.filesystem_options)


def read_mounts(root: Path = Path("/")) -> list[Mount]:
    """Oldest first."""
    mounts = []
    for line in read_lines(root / "proc/self/mountinfo"):
        head, tail = line.split(" - ", 1)
        _, _, number, subtree, target, flags, *_ = head.split(" ")
        fstype, source, options = tail.split(" ", 2)
        block = root / "sys/dev/block" / number
        if not block.exists() and source.startswith("/dev/"):  # btrfs makes up its device numbers
            block = root / unescape(source).lstrip("/")
        device = block.resolve().name if block.exists() else ""
        own_options = mount_options.split(unescape(options))
        mounts.append(Mount(device, unescape(target), fstype, tuple(flags.split(",")), own_options, unescape(subtree)))
    return mounts


def read_lines(table: Path) -> list[str]:
    """Of one of the kernel's tables, whose paths needn't be text."""
    return [line for line in os.fsdecode(table.read_bytes()).split("\n") if line]


def mount_at(path: str, mounts: Sequence[Mount]) -> Mount | None:
    """The topmost mount on exactly this directory."""
    return next((mount for mount in reversed(mounts) if mount.target == path), None)


def is_within(path: str, directory: str) -> bool:
    return PurePosixPath(path).is_relative_to(directory)


def unescape(field: str) -> str:
    """Undo the octal escapes of fstab and mountinfo."""
    return os.fsdecode(re.sub(rb"\\([0-3][0-7]{2})", lambda match: bytes([int(match[1], 8)]), os.fsencode(field)))


def escape(field: str) -> str:
    """These four and no more: systemd reads fstab through glibc, which decodes no others."""
    return re.sub(r"[ \t\n\\]", lambda match: f"\\{ord(match[0]):03o}", field)
