# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Freezing filesystems in a way that always ends in a thaw.

A freeze is a ticket file that lists its mount points. Whoever finds the ticket, under the lock, thaws them and removes
it: the controller's next task, or a guard process on this host once the time is up.
"""

from __future__ import annotations

import errno
import fcntl
import json
import os
import signal
import time
from collections.abc import Collection, Sequence
from pathlib import Path
from uuid import uuid4

from .._errors import Code, Failure
from .disks import disk_of, not_found, read_disks
from .mounts import Mount, is_within, mount_at, read_mounts
from .system import RUNTIME_DIRECTORY, locked
from .usage import layers_on, with_partitions

_FIFREEZE, _FITHAW = 0xC0045877, 0xC0045878
# Logging in and running a module writes to these, so the thaw would wait for itself.
_NEEDED_TO_THAW = ("/", "/tmp", "/var/log", "/var/lib/sudo")


def mount_points_of(volume_ids: Collection[str], working_directories: Collection[str]) -> list[str]:
    disks = read_disks()
    devices: set[str] = set()
    for volume_id in volume_ids:
        disk = disk_of(volume_id, disks)
        if disk is None:
            raise not_found(volume_id, disks)
        devices.update(with_partitions(disk.name), layers_on(disk.name))
    needed = [os.path.realpath(path) for path in (*_NEEDED_TO_THAW, *working_directories)]
    return choose_mount_points(devices, read_mounts(), needed)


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
    token = uuid4().hex
    _start_guard(token, timeout)
    with locked("freeze"):
        frozen: list[str] = []
        try:
            for mount_point in mount_points:
                # The ticket goes first: were this process killed here, the guard would know what to thaw.
                _write_ticket(token, [*frozen, mount_point])
                _control(mount_point, _FIFREEZE)
                frozen.append(mount_point)
        except OSError as error:
            _thaw_each(frozen)
            _ticket(token).unlink(missing_ok=True)
            reason = "something else has frozen it" if error.errno == errno.EBUSY else error.strerror
            raise Failure(Code.CANNOT_FREEZE, f"{mount_points[len(frozen)]} can't be frozen: {reason}") from error
    return token


def thaw(token: str) -> bool:
    """Returns whether every filesystem had stayed frozen until now."""
    with locked("freeze"):
        ticket = _ticket(token)
        if not ticket.exists():
            return False
        has_held = _thaw_each(json.loads(ticket.read_text()))
        ticket.unlink()
        return has_held


def _ticket(token: str) -> Path:
    return RUNTIME_DIRECTORY / f"freeze-{token}.json"


def _write_ticket(token: str, mount_points: Sequence[str]) -> None:
    draft = _ticket(token).with_suffix(".new")
    draft.write_text(json.dumps(mount_points))
    draft.replace(_ticket(token))


def _control(mount_point: str, request: int) -> None:
    directory = os.open(mount_point, os.O_RDONLY | os.O_DIRECTORY)
    try:
        fcntl.ioctl(directory, request, 0)
    finally:
        os.close(directory)


def _thaw_each(mount_points: Sequence[str]) -> bool:
    all_were_frozen = True
    for mount_point in reversed(mount_points):
        try:
            _control(mount_point, _FITHAW)
        except OSError:
            all_were_frozen = False
    return all_were_frozen


def _start_guard(token: str, timeout: int) -> None:
    """Returns once the guard is out of reach of whatever ends this login."""
    with locked("freeze"):
        _write_ticket(token, [])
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
            _guard(token, time.monotonic() + timeout, endings)
        status = 0
    finally:
        os._exit(status)


def _guard(token: str, deadline: float, endings: Collection[int]) -> None:
    while _ticket(token).exists():
        if signal.sigtimedwait(endings, 0.2) or time.monotonic() >= deadline:
            thaw(token)
