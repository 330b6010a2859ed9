# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""One login for a whole run. A loop's items share a session, and forks share its token through the vault."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager

from ..module_utils._cloud.options import CONNECTION
from ..module_utils._cloud.session import Session
from ..module_utils._options import Options
from ._vault import locked_entry

# A worker serves one task on one host, so this lasts for a loop at most.
_last: dict[str, Session] = {}


@contextmanager
def shared_session(options: Options) -> Iterator[Session]:
    key = json.dumps([options[name] for name in (*CONNECTION, "concurrency")])
    session = _last.pop(key, None) or Session(options, locked_entry)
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
