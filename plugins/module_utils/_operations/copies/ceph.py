# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Cinder's Ceph backup driver, which since Ussuri has one image for all backups of one volume's snapshots.

A second such backup fails. Deleting it, or any other failed backup of that volume, removes the image of the first,
which Cinder still calls available. So does a failed attempt to build an incremental backup on the first.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from datetime import datetime

from ..._cloud.records import Copy
from ..lease import LONG_DEAD


def is_on_ceph(backup: Copy) -> bool:
    """For a good backup. Members aren't told the driver, but every other one counts the objects that it writes."""
    return bool(backup.json.get("container")) and not backup.json.get("object_count")


def is_other_driver_proven(backups: Iterable[Copy]) -> bool:
    return any(backup.is_good and not is_on_ceph(backup) for backup in backups)


def is_ceph_proven(backups: Sequence[Copy]) -> bool:
    """`backups` are all of one volume's. With none to judge by, its image is free, so the next backup will work."""
    return not is_other_driver_proven(backups) and any(
        backup.is_good or "rbd" in (backup.json.get("fail_reason") or "").lower() for backup in backups
    )


def has_the_shared_image(backup: Copy) -> bool:
    return bool(backup.snapshot_id) and backup.is_good and is_on_ceph(backup)


def endangered_by(doomed: Copy, backups: Sequence[Copy]) -> Copy | None:
    """The backup that would lose its data if `doomed` were deleted."""
    if "container" not in doomed.json or (doomed.is_good and not has_the_shared_image(doomed)):
        return None
    siblings = [backup for backup in backups if backup.volume_id == doomed.volume_id]
    users = [backup for backup in siblings if has_the_shared_image(backup)]
    if not is_other_driver_proven(siblings):
        users += [backup for backup in siblings if backup.snapshot_id and backup.status == "creating"]
    # If there are several, the image was lost and made again, so it is the latest one's.
    owner = max(users, key=lambda backup: (backup.created_at, backup.id != doomed.id), default=None)
    return owner if owner and owner.id != doomed.id else None


def failures_that_must_wait(backups: Sequence[Copy], now: datetime) -> dict[str, str]:
    """Until a good backup has shown the driver for a while, a rival may still back up a snapshot directly."""
    good = [backup for backup in backups if backup.is_good and is_on_ceph(backup)]
    if not good or any((now - backup.updated_at).total_seconds() >= LONG_DEAD for backup in good):
        return {}
    reason = "on Ceph, deleting it now could destroy a backup that another run is about to take"
    return {backup.id: reason for backup in backups if backup.is_in_error}


def danger_to(owner: Copy) -> str:
    return f"on Ceph, deleting it would also remove the data of backup {owner.id}"
