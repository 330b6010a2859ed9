# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""One login for a whole run. A loop's items share a session, and forks share its token through a private file."""

from __future__ import annotations

import fcntl
import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ansible import constants

from ..module_utils._cloud.options import CONNECTION
from ..module_utils._cloud.session import Session
from ..module_utils._options import Options

# A worker serves one task on one host, so this lasts for a loop at most.
_last: dict[str, Session] = {}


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
    # Ansible's own for this run: only its user can enter it, and it is removed at the end.
    directory = constants.DEFAULT_LOCAL_TMP  # type: ignore[attr-defined]
    path = Path(directory, f"stowage-login-{hashlib.sha256(key.encode()).hexdigest()}")
    with os.fdopen(os.open(path, os.O_RDWR | os.O_CREAT, 0o600), "r+", encoding="utf-8") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        try:
            stored = json.load(file)
        except ValueError:  # new, or its writer was killed
            stored = {}
        entry = dict(stored)
        try:
            yield entry
        finally:
            if entry != stored:
                file.seek(0)
                file.truncate()
                json.dump(entry, file)
