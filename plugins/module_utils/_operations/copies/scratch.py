# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Backing up a snapshot through a clone of it, where the backup driver can't do it directly."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime, timedelta

from ..._cloud.records import Copy, Volume
from ..._metadata import CINDERS_OWN, ORIGIN, PREFIX, SCRATCH, TAKEN_AT
from ..volume.wish import Source, VolumeWish

# A run backs its scratch volume up at once. This much time is only a courtesy to one that has stalled.
_ABANDONED_AFTER = timedelta(hours=1)


def scratch_name(snapshot: Copy, backup_name: str) -> str:
    """Rivals for one backup share it."""
    return f"{SCRATCH}-{snapshot.id}-{backup_name[:150]}".strip()


def scratch_wish(volume: Volume, snapshot: Copy, backup_name: str) -> VolumeWish:
    """It has the volume's metadata, so that a restore brings that back."""
    kept = {key: value for key, value in volume.metadata.items() if not (key.startswith(PREFIX) or key in CINDERS_OWN)}
    return VolumeWish(
        scratch_name(snapshot, backup_name),
        source=Source("snapshot", snapshot.id),
        metadata=kept | {SCRATCH: volume.id},
    )


def provenance(snapshot: Copy) -> dict[str, str]:
    """The backup's metadata for what Cinder would otherwise say of it."""
    return {ORIGIN: snapshot.volume_id, TAKEN_AT: snapshot.json["created_at"]}


def is_spent(scratch: Volume, backups: Sequence[Copy], now: datetime, *, is_spare: bool) -> bool:
    """`is_spare` says that it was made for a backup which has come about in another way."""
    if scratch.status not in ("available", "error") or scratch.is_protected:
        return False
    its_own = [backup for backup in backups if backup.volume_id == scratch.id]
    if its_own:
        return all(backup.status != "creating" for backup in its_own)
    return is_spare or scratch.status == "error" or now - scratch.updated_at > _ABANDONED_AFTER
