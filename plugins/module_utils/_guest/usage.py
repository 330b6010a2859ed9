# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""What is built on a disk, and who is using it."""

from __future__ import annotations

import errno
import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from .mounts import is_within

_BLOCK = Path("/sys/class/block")


def with_partitions(name: str) -> list[str]:
    return [name, *sorted(marker.parent.name for marker in (_BLOCK / name).glob("*/partition"))]


def layers_on(name: str) -> list[str]:
    """The LVM, RAID and LUKS devices on a disk or its partitions, and those on them in turn."""
    holders = [holder.name for part in with_partitions(name) for holder in (_BLOCK / part).glob("holders/*")]
    return [layer for holder in holders for layer in (*with_partitions(holder), *layers_on(holder))]


def is_claimed(name: str) -> bool:
    """The kernel's own answer. It covers swap, lazy unmounts and mounts that only a container can see."""
    try:
        os.close(os.open(f"/dev/{name}", os.O_RDONLY | os.O_EXCL))
    except OSError as error:
        if error.errno != errno.EBUSY:
            raise
        return True
    return False


def processes_using(names: Collection[str], mount_points: Collection[str]) -> list[str]:
    """Those that have one of these devices open, or a file or working directory in their filesystems."""
    numbers = {Path("/dev", name).stat().st_rdev for name in names}
    users = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):  # it has just ended
            if any(numbers & {held.st_dev, held.st_rdev} for held in _held_files(process, ["/dev", *mount_points])):
                users.append(f"{(process / 'comm').read_text(errors='replace').strip()} (pid {process.name})")
    return users


def _held_files(process: Path, directories: Collection[str]) -> Iterator[os.stat_result]:
    for link in (process / "cwd", process / "exe", *(process / "fd").iterdir()):
        with suppress(OSError):
            # The name comes first, because stat would hang on a file of a dead network filesystem.
            name = str(link.readlink())
            if any(is_within(name, directory) for directory in directories):
                yield link.stat()
