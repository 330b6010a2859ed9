# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The dated notice that a volume, a snapshot or a backup will be deleted."""

from __future__ import annotations

import json
from datetime import datetime

from ..._cloud.records import Copy, Volume, parse_time
from ..._metadata import MARK


def timestamp(moment: datetime) -> str:
    return f"{moment:%Y-%m-%dT%H:%M:%SZ}"


def mark_for(volume: Volume, kind: str, delete_after: datetime, copied_at: datetime | None = None) -> str:
    """`copied_at` is the time of the newest snapshot or backup. Those may leave `updated_at` as it was."""
    mark = _subject(volume, kind) | {"delete_after": timestamp(delete_after)}
    if copied_at and copied_at > volume.updated_at:
        mark["copied_at"] = copied_at.isoformat()
    return json.dumps(mark, separators=(",", ":"))


def marked_until(volume: Volume, kind: str, copied_at: datetime | None = None) -> datetime | None:
    """None without a mark, and for a void one: it is unreadable, a copy, or older than the volume's last activity."""
    if MARK not in volume.metadata:
        return None
    try:
        mark = json.loads(volume.metadata[MARK])
        known_activity = parse_time(mark["copied_at"]) if "copied_at" in mark else volume.updated_at
        holds = _subject(volume, kind).items() <= mark.items() and (copied_at is None or copied_at <= known_activity)
        return parse_time(mark["delete_after"]) if holds else None
    except (ValueError, KeyError, TypeError, AttributeError):
        return None


def copy_mark_for(copy: Copy, kind: str, delete_after: datetime) -> str:
    return json.dumps({"v": 1, "id": copy.id, "kind": kind, "delete_after": timestamp(delete_after)})


def copy_marked_until(copy: Copy, kind: str) -> datetime | None:
    try:
        mark = json.loads(copy.metadata.get(MARK, ""))
        return parse_time(mark["delete_after"]) if (mark["v"], mark["id"], mark["kind"]) == (1, copy.id, kind) else None
    except (ValueError, KeyError, TypeError, AttributeError):
        return None


def _subject(volume: Volume, kind: str) -> dict[str, object]:
    return {"v": 1, "id": volume.id, "kind": kind, "updated_at": volume.json.get("updated_at")}
