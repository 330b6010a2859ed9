# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The names that volumes have while a restore or a verification works with them. A rerun finds them by these."""

from __future__ import annotations

import hashlib

from ..._metadata import PREFIX
from ..copies.archive import REPLACED

_ROOM = 200  # of a name's 255 characters


def _digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:12]


def restore_tag(origin_id: str, set_id: str) -> str:
    """Stands for the data of one volume in one set, whether a snapshot or a backup holds it."""
    return _digest(origin_id, set_id)


def _stem(name: str) -> str:
    return name if len(name) <= _ROOM else name[:_ROOM] + _digest(name)


def staging_name(name: str, tag: str = "") -> str:
    """Of the new volume, until the old one has made way."""
    return f"{_stem(name)}~restoring-{tag}"


def retired_name(name: str, volume_id: str = "") -> str:
    return f"{_stem(name)}{REPLACED}{volume_id[:8]}"


def trial_name(host: str, reference: str) -> str:
    """Of the scratch volume that `verify` fills. Only this function makes such a name, which proves it expendable."""
    return f"{PREFIX}verify-{_digest(host, reference)}-{reference[:_ROOM]}".strip()
