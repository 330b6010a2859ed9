# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Keeping writes out of the bare directory under a mount, for the day when the volume is absent.

A sealed directory is immutable, which stops root too. It also carries a mark, so that a release lifts only the flags
that were set here.
"""

from __future__ import annotations

import fcntl
import os
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from . import kernel

_MARK = "trusted.stowage.sealed"
_IMMUTABLE = 0x10
_LONG = struct.calcsize("l")
_GET_FLAGS, _SET_FLAGS = 0x80006601 | _LONG << 16, 0x40006602 | _LONG << 16
if os.uname().machine.startswith("ppc"):  # there the bits for reading and writing are the other way round
    _GET_FLAGS, _SET_FLAGS = _GET_FLAGS ^ 0xC0000000, _SET_FLAGS ^ 0xC0000000


def takes_writes(mount_point: str) -> bool:
    """Of the bare directory. Raises OSError where the kernel or the filesystem can't tell, and so can't seal it."""
    with _bare(mount_point) as directory:
        return not (os.fstatvfs(directory).f_flag & os.ST_RDONLY or _flags(directory) & _IMMUTABLE)


def is_sealed(mount_point: str) -> bool:
    with suppress(OSError), _bare(mount_point) as directory:
        return _MARK in os.listxattr(directory)
    return False


def seal(mount_point: str) -> None:
    """The directories inside are sealed too, since a package may have made the one that its service writes to."""
    for directory in _tree(mount_point):
        if not (flags := _flags(directory)) & _IMMUTABLE:
            os.setxattr(directory, _MARK, b"1")
            _set_flags(directory, flags | _IMMUTABLE)


def unseal(mount_point: str) -> None:
    for directory in _tree(mount_point):
        if _MARK in os.listxattr(directory):
            _set_flags(directory, _flags(directory) & ~_IMMUTABLE)
            os.removexattr(directory, _MARK)


def _tree(mount_point: str) -> Iterator[int]:
    """The top comes last, so its state tells whether an earlier run got through."""
    with _bare(mount_point) as top:
        for _path, _directories, _files, directory in os.fwalk(dir_fd=top, topdown=False):
            if os.fstat(directory).st_dev == os.fstat(top).st_dev:
                yield directory
        os.fsync(top)


@contextmanager
def _bare(mount_point: str) -> Iterator[int]:
    path = Path(mount_point)
    try:
        parent = kernel.open_without_mounts(str(path.parent))
    except OSError:
        if os.path.ismount(path):
            raise
        parent = os.open(path.parent, os.O_PATH)
    try:
        directory = os.open(path.name, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=parent)
    finally:
        os.close(parent)
    try:
        yield directory
    finally:
        os.close(directory)


def _flags(directory: int) -> int:
    return int(struct.unpack_from("I", fcntl.ioctl(directory, _GET_FLAGS, bytes(_LONG)))[0])


def _set_flags(directory: int, flags: int) -> None:
    fcntl.ioctl(directory, _SET_FLAGS, struct.pack("I", flags).ljust(_LONG, b"\0"))
