# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""System calls of Linux 5.2 that Python doesn't offer."""

from __future__ import annotations

import ctypes
import errno
import os
from collections.abc import Iterable

from .._errors import Code, Failure

# These numbers are the same on x86, Arm, POWER, s390 and RISC-V.
_OPEN_TREE, _FSOPEN, _FSCONFIG = 428, 430, 431
_AT_FDCWD = -100
_OPEN_TREE_CLONE = _FSOPEN_CLOEXEC = 1
_FSCONFIG_SET_FLAG, _FSCONFIG_SET_STRING = 0, 1


def _call(number: int, *arguments: int | bytes | None) -> int:
    words = [ctypes.c_long(each) if isinstance(each, int) else each for each in (number, *arguments)]
    result: int = ctypes.CDLL(None, use_errno=True).syscall(*words)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def open_without_mounts(directory: str) -> int:
    """A descriptor for a directory as it would look with nothing mounted below it. No other process sees this view."""
    return _call(_OPEN_TREE, _AT_FDCWD, os.fsencode(directory), _OPEN_TREE_CLONE | os.O_CLOEXEC)


def check_mount_options(fstype: str, options: Iterable[str]) -> None:
    """Ask the filesystem's driver whether it knows the options, which takes no disk. An old kernel passes them all."""
    try:
        context = _call(_FSOPEN, fstype.encode(), _FSOPEN_CLOEXEC)
    except OSError as error:
        if error.errno == errno.ENODEV:
            cure = "install its module, or boot a kernel that has it"
            raise Failure(Code.CANNOT_MOUNT, f"this host's kernel has no driver for {fstype}", cure) from error
        return
    try:
        for option in options:
            key, has_value, value = os.fsencode(option).partition(b"=")
            command = _FSCONFIG_SET_STRING if has_value else _FSCONFIG_SET_FLAG
            try:
                _call(_FSCONFIG, context, command, key, value if has_value else None, 0)
            except OSError as error:
                if error.errno == errno.EINVAL:
                    raise Failure(Code.CANNOT_MOUNT, f"{fstype} on this host has no option {option}") from error
    finally:
        os.close(context)
