# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The backup that cleanup takes before a delete. It moves the volume's `updated_at`, yet it is no sign of use."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import datetime, timedelta

from ..._cloud.records import Copy, Volume, parse_time
from ..claim import LOST

# A stored format: a later run reads the time back. Unlike metadata, every cloud keeps a description.
_NOTE = "Taken by volume_cleanup. Before this backup, the volume was last updated at "
# Cinder frees the volume, and then it updates the backup. A backup that was updated later than this was restored or
# edited, and no longer tells when it ended.
_EPILOGUE = timedelta(seconds=30)
_LONGEST_BACKUP = timedelta(days=1)


def name_for(volume: Volume, now: datetime) -> str:
    return f"before-cleanup-{volume.name[:180] or volume.id}-{now:%Y%m%dT%H%M%SZ}"


def description_for(volume: Volume) -> str:
    return _NOTE + str(volume.json.get("updated_at") or volume.json["created_at"])


def is_last_backup(backup: Copy) -> bool:
    if _NOTE not in backup.description:
        return False
    try:
        parse_time(_noted_time(backup))
    except ValueError:
        return False
    return True


def left_by_earlier_run(volume: Volume, backups: Iterable[Copy], now: datetime) -> Copy | None:
    """The newest of cleanup's own `backups`, if nothing else has happened to the volume since it began."""
    staying = (backup for backup in backups if not (backup.is_claim and backup.name.endswith(LOST)))
    backup = max(staying, key=lambda backup: backup.created_at, default=None)
    if backup is None:
        return None
    if backup.status == "creating":
        return backup if volume.status == "backing-up" and now - backup.created_at < _LONGEST_BACKUP else None
    has_ended = backup.status in ("available", "error") and volume.status == "available"
    return backup if has_ended and timedelta() <= backup.updated_at - volume.updated_at <= _EPILOGUE else None


def as_before(volume: Volume, backup: Copy) -> Volume:
    """The volume as the run that took the backup judged it."""
    return volume.having(status="available", updated_at=_noted_time(backup))


def is_unfinished(backup: Copy) -> bool:
    return backup.status == "creating" or (backup.status == "available" and backup.is_claim)


def _noted_time(backup: Copy) -> str:
    """Until the backup's name is settled, its claim comes before the note."""
    return backup.description.partition(_NOTE)[2]
