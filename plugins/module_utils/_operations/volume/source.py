# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""A source counts only when the volume is created. On a volume that exists, it may be a mistake."""

from __future__ import annotations

from collections.abc import Sequence

from ..._cloud.records import Copy, Stored, Volume
from ..._errors import Code, Failure, quoted
from .wish import Source


def is_its_own(volume: Volume, name_or_id: str) -> bool:
    """Whether Cinder records that as what the volume was made from."""
    image = volume.json.get("volume_image_metadata") or {}
    ids = volume.json.get("snapshot_id"), volume.json.get("source_volid"), volume.metadata.get("src_backup_id")
    return name_or_id.lower() in (*ids, image.get("image_id")) or name_or_id == image.get("image_name")


def warning_about(source: Source, volume: Volume, candidates: Sequence[Stored]) -> str | None:
    """Raises for an attempt to roll the volume back, which would otherwise end green with nothing done."""
    if not candidates or any(is_its_own(volume, each.id) for each in candidates):
        return None
    label = f"{source.kind} {quoted(source.name_or_id)}"
    if any((each.origin_id if isinstance(each, Copy) else each.id) == volume.id for each in candidates):
        cause = f"{label} is of this very volume, and a source only fills a new volume, so nothing would be rolled back"
        raise Failure(Code.CANNOT_CHANGE, cause, "to roll it back, use the role `restore`, or give a new `name`")
    if source.kind == "backup" and "volume_type_id" not in volume.json:  # before Wallaby a restore may leave no record
        return None
    if volume.restore_tags:  # the source is that of the volume which it replaced
        return None
    return f"Volume {quoted(volume.name)} exists and wasn't made from {label}, so it keeps the data that it has."
