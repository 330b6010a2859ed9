# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Secrets that the forks of one run share. Their file has no name, so it goes with the last fork, even a killed one."""

from __future__ import annotations

import fcntl
import hashlib
import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

# Ansible imports this file before it forks, and the forks inherit the file open.
_FILE = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
fcntl.fcntl(_FILE, fcntl.F_SETFL, os.O_APPEND)
_SALT = os.urandom(16)


def deposit(secret: dict[str, Any]) -> str:
    """Returns a key for `withdraw`. Equal secrets get equal keys, and a key says nothing of its secret."""
    key = hashlib.blake2b(json.dumps(secret, sort_keys=True).encode(), key=_SALT, digest_size=16).hexdigest()
    with locked_entry(key) as entry:
        entry |= secret
    return key


def withdraw(key: str) -> dict[str, Any]:
    with locked_entry(key) as entry:
        return entry


@contextmanager
def locked_entry(key: str) -> Iterator[dict[str, Any]]:
    """Each change appends a line, and a key's last line counts. Each key has its own byte to lock."""
    digest = hashlib.sha256(key.encode()).hexdigest()
    label, byte = f"\n{digest} ".encode(), int(digest[:7], 16)
    fcntl.lockf(_FILE, fcntl.LOCK_EX, 1, byte)
    lines = os.pread(_FILE.fileno(), os.fstat(_FILE.fileno()).st_size, 0)
    stored = {}
    with suppress(ValueError):  # The key is new, or its writer was killed.
        stored = json.loads(lines[lines.rindex(label) + len(label) :].partition(b"\n")[0])
    entry = dict(stored)
    try:
        yield entry
    finally:
        if entry != stored:
            _FILE.write(label + json.dumps(entry).encode())
        fcntl.lockf(_FILE, fcntl.LOCK_UN, 1, byte)
