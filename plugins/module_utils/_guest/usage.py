# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""What is built on a disk, and who is using it."""

from __future__ import annotations

import errno
import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from .mounts import is_within, read_lines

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


def loop_devices_in(directories: Collection[str]) -> list[str]:
    found = []
    for backing in _BLOCK.glob("loop*/loop/backing_file"):
        with suppress(OSError):  # it has just been taken apart
            if any(is_within(path, directory) for path in read_lines(backing) for directory in directories):
                found.append(backing.parts[-3])
    return sorted(found)


def processes_using(names: Collection[str], mount_points: Collection[str]) -> list[str]:
    """Those that have one of these devices open, or a file, a mapping or a working directory in their filesystems."""
    numbers = _numbers_of(names)
    in_maps = re.compile("|".join(f" {os.major(number):02x}:{os.minor(number):02x} " for number in numbers).encode())
    users = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):  # it has just ended
            files = _held_files(process, ["/dev", *mount_points])
            if any(numbers & {held.st_dev, held.st_rdev} for held in files) or in_maps.search(
                (process / "maps").read_bytes()
            ):
                users.append(_describe(process))
    return users


def is_running(program: str) -> bool:
    for name in Path("/proc").glob("[0-9]*/comm"):
        with suppress(OSError):
            if read_lines(name) == [program]:
                return True
    return False


def _numbers_of(names: Collection[str]) -> set[int]:
    return {Path("/dev", name).stat().st_rdev for name in names}


def _describe(process: Path) -> str:
    return f"{(process / 'comm').read_text(errors='replace').strip()} (pid {process.name})"


def _held_files(process: Path, directories: Collection[str]) -> Iterator[os.stat_result]:
    for link in (process / "cwd", process / "root", *(process / "fd").iterdir()):
        with suppress(OSError):
            # The name comes first, because stat would hang on a file of a dead network filesystem.
            name = str(link.readlink())
            if any(is_within(name, directory) for directory in directories):
                yield link.stat()


@dataclass(frozen=True)
class _Parent:
    """The mount that another is mounted on."""

    number: str
    follows_the_host: bool


def containers_using(names: Collection[str]) -> list[str]:
    """A process for each mount namespace that would keep one of these devices mounted after the host unmounts it."""
    numbers = {f"{os.major(number)}:{os.minor(number)}" for number in _numbers_of(names)}
    on_the_host = {parent.number for parent in _parents_of(numbers, Path("/proc/self"))}
    seen, users = {Path("/proc/self/ns/mnt").readlink()}, []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if (namespace := (process / "ns/mnt").readlink()) in seen:
                continue
            seen.add(namespace)
            # An unmount spreads to a copy only through the copy's parent, as for a service with PrivateTmp.
            if any(
                not (each.follows_the_host and each.number in on_the_host) for each in _parents_of(numbers, process)
            ):
                users.append(_describe(process))
    return users


def _parents_of(numbers: Collection[str], process: Path) -> list[_Parent]:
    rows = [line.partition(" - ")[0].split(" ") for line in read_lines(process / "mountinfo")]
    mounts = {row[0]: _Parent(row[2], any(tag.startswith(("shared:", "master:")) for tag in row[6:])) for row in rows}
    return [mounts[row[1]] for row in rows if row[2] in numbers and row[1] in mounts]
