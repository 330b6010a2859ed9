# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Freezing filesystems in a way that always ends in a thaw.

Each filesystem of a freeze has a ticket file, which names its mount point once it may be frozen. Whoever finds the
ticket, under its lock, thaws the filesystem and removes the ticket: the controller's next task, or a guard process on
this host once the time is up. No lock is shared, so a filesystem that stalls holds up the thaw of no other.
"""

from __future__ import annotations

import errno
import fcntl
import os
import signal
import time
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from .._errors import Code, Failure
from .disks import disk_of, not_found, read_disks
from .mounts import Mount, is_within, mount_at
from .request import Request
from .system import RUNTIME_DIRECTORY
from .usage import is_running, layers_on, with_partitions

TASK, TIMEOUT, AGENT, OTHER = "task", "timeout", "agent", "other"
_FIFREEZE, _FITHAW = 0xC0045877, 0xC0045878
# Logging in and running a module writes to these, so the thaw would wait for itself.
_NEEDED_TO_THAW = ("/", "/tmp", "/var/log", "/var/lib/sudo")


def devices_of(requests: Sequence[Request]) -> dict[Request, set[str]]:
    """Each volume's disk, its partitions, and what is built on those."""
    disks = read_disks()
    devices = {}
    for request in requests:
        disk = disk_of(request, disks)
        if disk is None:
            raise not_found(request, disks)
        devices[request] = {*with_partitions(disk.name), *layers_on(disk.name)}
    return devices


def paths_needed_to_thaw(working_directories: Collection[str]) -> list[str]:
    return [os.path.realpath(path) for path in (*_NEEDED_TO_THAW, *working_directories)]


def choose_mount_points(devices: Collection[str], mounts: Sequence[Mount], needed: Collection[str]) -> list[str]:
    """One for each writable filesystem on these devices."""
    visible = [mount for mount in mounts if mount_at(mount.target, mounts) is mount]
    for path in needed:
        home = max((mount for mount in visible if is_within(path, mount.target)), key=lambda mount: len(mount.target))
        if home.device in devices:
            cause = f"freezing {home.target} would block the login that thaws it"
            raise Failure(Code.CANNOT_FREEZE, cause, "set `freeze: false` for its volume")
    writable = {mount.device for mount in mounts if mount.device in devices and not mount.is_readonly}
    chosen = {mount.device: mount.target for mount in reversed(visible) if mount.device in writable}
    if hidden := sorted(writable - set(chosen)):
        raise Failure(Code.CANNOT_FREEZE, f"{hidden[0]} is hidden under another mount", "unmount that")
    return sorted(chosen.values())


def freeze(mount_points: Sequence[str], timeout: int) -> str:
    """Freeze all or none, for at most `timeout` seconds. Returns the token that `thaw` takes."""
    os.sync()  # the slow part, done while writers can still go on
    token, count = uuid4().hex, len(mount_points)
    tickets = [RUNTIME_DIRECTORY / f"freeze-{token}-{place}-of-{count}" for place in range(count)]
    RUNTIME_DIRECTORY.mkdir(mode=0o700, exist_ok=True)
    for ticket in tickets:
        ticket.touch()
    deadline = time.monotonic() + timeout
    try:
        _start_guard(tickets, deadline)
        for mount_point, ticket in zip(mount_points, tickets):
            if not _freeze_one(mount_point, ticket) or time.monotonic() >= deadline:
                cause = f"the {timeout} s of the freeze ran out while {mount_point} was being flushed"
                raise Failure(Code.CANNOT_FREEZE, cause, "look for a slow disk, or allow more time")
    except (Failure, OSError):
        _thaw_all(tickets)
        raise
    return token


def thaw(token: str) -> str:
    """Returns what ended the freeze: this task, the timeout, QEMU's guest agent, or some other program."""
    tickets = list(RUNTIME_DIRECTORY.glob(f"freeze-{token}-*"))
    endings = _thaw_all(tickets) if tickets else set()
    if not tickets or TIMEOUT in endings or not tickets[0].name.endswith(f"-of-{len(tickets)}"):
        return TIMEOUT
    if OTHER in endings:
        return AGENT if is_running("qemu-ga") else OTHER
    return TASK


@contextmanager
def _held(ticket: Path) -> Iterator[BinaryIO | None]:
    """The open ticket under its lock, or None if it has been used."""
    try:
        file = ticket.open("r+b", buffering=0)
    except FileNotFoundError:
        yield None
        return
    with file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield file if ticket.exists() else None


def _freeze_one(mount_point: str, ticket: Path) -> bool:
    with _held(ticket) as file:
        if file is None:
            return False
        file.write(os.fsencode(mount_point))  # first: were this process killed, the guard would know what to thaw
        try:
            _control(mount_point, _FIFREEZE)
        except OSError as error:
            ticket.unlink()
            reason = "something else has frozen it" if error.errno == errno.EBUSY else error.strerror
            raise Failure(Code.CANNOT_FREEZE, f"{mount_point} can't be frozen: {reason}") from error
        return True


def _thaw_all(tickets: Sequence[Path]) -> set[str]:
    with ThreadPoolExecutor(len(tickets)) as pool:
        return set(pool.map(_thaw_one, tickets))


def _thaw_one(ticket: Path) -> str:
    with _held(ticket) as file:
        if file is None:
            return TIMEOUT
        try:
            _control(os.fsdecode(file.read()), _FITHAW)
        except OSError:  # something else thawed it, or the ticket is still empty
            return OTHER
        finally:
            ticket.unlink()
        return TASK


def _control(mount_point: str, request: int) -> None:
    directory = os.open(mount_point, os.O_RDONLY | os.O_DIRECTORY)
    try:
        fcntl.ioctl(directory, request, 0)
    finally:
        os.close(directory)


def _start_guard(tickets: Sequence[Path], deadline: float) -> None:
    """Returns once the guard is out of reach of whatever ends this login."""
    if child := os.fork():
        if os.waitpid(child, 0)[1] != 0:
            raise Failure(Code.CANNOT_FREEZE, "the process that guarantees a thaw didn't start, so nothing was frozen")
        return
    status = 1
    try:
        os.setsid()
        os.chdir("/")
        nowhere = os.open(os.devnull, os.O_RDWR)
        for stream in range(3):  # ssh waits for these to close
            os.dup2(nowhere, stream)
        endings = {signal.SIGTERM, signal.SIGHUP, signal.SIGINT}
        signal.pthread_sigmask(signal.SIG_BLOCK, endings)
        if os.fork() == 0:
            _guard(tickets, deadline, endings)
        status = 0
    finally:
        os._exit(status)


def _guard(tickets: Sequence[Path], deadline: float, endings: Collection[int]) -> None:
    while any(ticket.exists() for ticket in tickets):
        if signal.sigtimedwait(endings, 0.2) or time.monotonic() >= deadline:
            _thaw_all(tickets)
