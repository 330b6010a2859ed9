# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""What a copy records of the volume that it was taken of, so that it can be found and used when that is gone."""

from __future__ import annotations

from ..._cloud.records import Copy, Volume
from ..._metadata import REPLACES, SERIES, SET, UNCONFIRMED, VOLUME_NAME, VOLUME_TYPE


def origin_record(volume: Volume, set_id: str, snapshot: Copy | None) -> dict[str, str]:
    """A new copy's metadata. A backup of a snapshot has that snapshot's data, and so belongs to its set."""
    record = {
        VOLUME_NAME: volume.name,
        VOLUME_TYPE: volume.volume_type,
        SET: snapshot.metadata.get(SET, snapshot.id) if snapshot else set_id,
        **{REPLACES + replaced_id: volume.id for replaced_id in volume.replaced_ids},
    }
    return {key: value for key, value in record.items() if value}


def without_origin(copy: Copy) -> dict[str, str]:
    """Its metadata as a diff shows it."""
    recorded = (VOLUME_NAME, VOLUME_TYPE, SET)
    return {key: value for key, value in copy.metadata.items() if not (key in recorded or key.startswith(REPLACES))}


def is_inherited(copy: Copy, heir: Volume) -> bool:
    """For a copy of a volume that `heir` replaced. If that is used again, its later copies are its own affair."""
    return copy.created_at <= heir.created_at


def outside_every_series(copy: Copy) -> Copy:
    return copy.having(
        metadata={key: value for key, value in copy.metadata.items() if key not in (SERIES, UNCONFIRMED)}
    )
