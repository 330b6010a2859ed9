# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""One login for a whole run: its forks share the token and the endpoints through a private file."""

from __future__ import annotations

import fcntl
import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any


@contextmanager
def locked_entry(directory: str, key: str) -> Iterator[dict[str, Any]]:
    """`directory` is Ansible's own for this run: only its user can enter it, and it is removed at the end."""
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
