# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""What a task wants of one snapshot or backup."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from ..._errors import invalid
from ..._metadata import SERIES
from ..._options import STATE, Options, Spec, at_least, duration_of, metadata_of, refuse_unstorable, short_text
from ..lookup import reference
from .retention import Retention

SNAPSHOT_ITEM: Spec = {
    **STATE,
    "name": {"type": "str", "aliases": ["display_name"]},
    "description": {"type": "str", "aliases": ["display_description"]},
    "volume": {"type": "str"},
    "force": {"type": "bool"},
    "metadata": {"type": "dict"},
    "series": {"type": "str"},
    "keep": {"type": "int"},
    "keep_within": {"type": "str"},
}
BACKUP_ITEM: Spec = {
    **SNAPSHOT_ITEM,
    "snapshot": {"type": "str"},
    "is_incremental": {"type": "bool", "aliases": ["incremental"]},
    "full_every": {"type": "int"},
}
FULL_EVERY = 7


@dataclass(frozen=True)
class CopyWish:
    noun: str
    """`snapshot` or `backup`."""
    name: str
    volume: str | None
    """None only for a deletion, which then looks through the whole project."""
    is_present: bool = True
    description: str | None = None
    force: bool = False
    metadata: Mapping[str, str | None] = field(default_factory=dict)
    retention: Retention = field(default_factory=Retention)
    snapshot: str | None = None
    is_incremental: bool = False
    full_every: int = FULL_EVERY

    @property
    def series(self) -> str | None:
        return self.metadata.get(SERIES)

    @property
    def is_scheduled(self) -> bool:
        """Whether its name is only its series and a time, so that the task wants a new member and not that name."""
        return bool(self.series and re.fullmatch(re.escape(self.series[:200]) + r"-\d{8}T\d{6}Z", self.name))


def wish_from(noun: str, entry: Options, moment: datetime, *, is_check: bool) -> CopyWish:
    is_present = entry["state"] != "absent"
    series = short_text(entry, "series")
    retention = Retention(at_least(entry, "keep", 1), duration_of(entry, "keep_within"))
    if retention != Retention() and not (series and is_present):
        raise invalid("`keep` and `keep_within` need a `series` and `state: present`", "name the series to prune")
    name = short_text(entry, "name") or (f"{series[:200]}-{moment:%Y%m%dT%H%M%SZ}" if series and is_present else None)
    if not name:
        raise invalid("`name` is missing or blank", f"give the {noun}'s name" + (", or a `series`" * is_present))
    # A blank volume must not widen a deletion to the whole project.
    needs_volume = is_present or entry["volume"] is not None
    metadata = metadata_of(entry["metadata"], reserved=()) | ({SERIES: series} if series else {})
    if is_present and noun == "backup":  # Cinder would leave the volume in state backing-up
        refuse_unstorable([name, entry["description"], metadata])
    return CopyWish(
        noun=noun,
        name=name,
        volume=reference(entry, "volume", is_check=is_check) if needs_volume else None,
        is_present=is_present,
        description=short_text(entry, "description"),
        force=bool(entry["force"]),
        metadata=metadata,
        retention=retention,
        snapshot=entry.get("snapshot"),
        is_incremental=bool(entry.get("is_incremental")),
        full_every=(noun == "backup" and at_least(entry, "full_every", 1)) or FULL_EVERY,
    )
