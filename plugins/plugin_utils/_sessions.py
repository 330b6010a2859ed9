# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""One login for a whole run. A loop's items share a session, and forks share its token through a nameless file."""

from __future__ import annotations

import fcntl
import hashlib
import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from ..module_utils._cloud.options import CONNECTION
from ..module_utils._cloud.session import Session
from ..module_utils._options import Options

# A worker serves one task on one host, so this lasts for a loop at most.
_last: dict[str, Session] = {}
# The forks inherit it open. It has no name, so it goes with the last of them, even if they are killed.
_LOGINS = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
fcntl.fcntl(_LOGINS, fcntl.F_SETFL, os.O_APPEND)


@contextmanager
def shared_session(options: Options) -> Iterator[Session]:
    key = json.dumps([options[name] for name in (*CONNECTION, "concurrency")])
    session = _last.pop(key, None) or Session(options, _locked_entry)
    while _last:
        _last.popitem()[1].close()
    try:
        yield session
    finally:
        session.store_login()
        if session.is_logged_in:
            _last[key] = session
        else:
            session.close()


@contextmanager
def _locked_entry(key: str) -> Iterator[dict[str, Any]]:
    """Each change appends a line, and a key's last line counts. Each key has its own byte to lock."""
    digest = hashlib.sha256(key.encode()).hexdigest()
    label, byte = f"\n{digest} ".encode(), int(digest[:7], 16)
    fcntl.lockf(_LOGINS, fcntl.LOCK_EX, 1, byte)
    lines = os.pread(_LOGINS.fileno(), os.fstat(_LOGINS.fileno()).st_size, 0)
    stored = {}
    with suppress(ValueError):  # The key is new, or its writer was killed.
        stored = json.loads(lines[lines.rindex(label) + len(label) :].partition(b"\n")[0])
    entry = dict(stored)
    try:
        yield entry
    finally:
        if entry != stored:
            _LOGINS.write(label + json.dumps(entry).encode())
        fcntl.lockf(_LOGINS, fcntl.LOCK_UN, 1, byte)
