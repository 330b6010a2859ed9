# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Whether the next backup may be an incremental one."""

from __future__ import annotations

from collections.abc import Sequence

from ..._cloud.records import Copy, Volume
from .ceph import has_the_shared_image
from .retention import newest_first


def may_continue_chain(backups: Sequence[Copy], volume: Volume, snapshot: Copy | None, full_every: int) -> bool:
    """A chain belongs to the volume, not to a series: Cinder builds on the volume's last available backup."""
    earlier = newest_first(
        backup
        for backup in backups
        if backup.volume_id == volume.id and (snapshot is None or backup.taken_at < snapshot.created_at)
    )
    parent = next((backup for backup in earlier if backup.status == "available"), None)
    if parent is None or parent.is_claim or parent.size != volume.size or has_the_shared_image(parent):
        return False
    # What made one incremental backup fail, such as a damaged parent, would make all later ones fail.
    if earlier[0].is_in_error and earlier[0].is_incremental:
        return False
    good = [backup for backup in earlier if backup.is_good]
    length = next((count for count, backup in enumerate(good, 1) if not backup.is_incremental), full_every)
    return length < full_every
