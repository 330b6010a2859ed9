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
from ..._option_types import DURATION, FLAG, FREE_TEXT, METADATA, SELECTOR, STATE, aliased, count, duration
from ..._options import Options, Spec
from ..._text import refuse_unstorable
from .retention import PERIODS, Retention

SNAPSHOT_OPTIONS: Spec = {
    "state": STATE,
    "name": aliased(SELECTOR, "display_name"),
    "description": aliased(FREE_TEXT, "display_description"),
    "volume": SELECTOR,
    "force": FLAG,
    "metadata": METADATA,
    "series": SELECTOR,
    "keep": count(1),
    "keep_within": DURATION,
    **dict.fromkeys(PERIODS, count(0)),
}
BACKUP_OPTIONS: Spec = SNAPSHOT_OPTIONS | {
    "snapshot": SELECTOR,
    "is_incremental": aliased(FLAG, "incremental"),
    "full_every": count(1),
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
    set_id: str = ""
    """The same for the copies that one task takes, or that a role takes of one host."""

    @property
    def series(self) -> str | None:
        return self.metadata.get(SERIES)

    @property
    def is_scheduled(self) -> bool:
        """Whether its name is only its series and a time, so that the task wants a new member and not that name."""
        return is_named_by_schedule(self.name, self.series)


def is_named_by_schedule(name: str, series: str | None) -> bool:
    return bool(series and re.fullmatch(re.escape(series[:200]) + r"-\d{8}T\d{6}Z", name))


def wish_from(noun: str, entry: Options, moment: datetime, *, is_check: bool) -> CopyWish:
    is_present, series = entry["state"] != "absent", entry["series"]
    tiers = {tier: entry[tier] for tier in PERIODS if entry[tier]}
    retention = Retention(entry["keep"], entry["keep_within"] and duration(entry["keep_within"]), tiers)
    if retention != Retention() and not (series and is_present):
        rule = next(name for name in ("keep", "keep_within", *tiers) if entry[name])
        raise invalid(f"`{rule}` needs a `series` and `state: present`", "name the series to prune")
    name = entry["name"] or (f"{series[:200]}-{moment:%Y%m%dT%H%M%SZ}" if series and is_present else None)
    if not name:
        raise invalid("`name` is missing", f"give the {noun}'s name" + (", or a `series`" if is_present else ""))
    if is_present and entry["volume"] is None and not is_check:  # where it may be the id of a volume yet to be made
        raise invalid("`volume` is missing", "give its name or id")
    metadata = (entry["metadata"] or {}) | ({SERIES: series} if series else {})
    if is_present and noun == "backup":  # Cinder would leave the volume in state backing-up
        refuse_unstorable([name, entry["description"], metadata])
    return CopyWish(
        noun=noun,
        name=name,
        volume=entry["volume"] or ("" if is_present else None),
        is_present=is_present,
        description=entry["description"],
        force=bool(entry["force"]),
        metadata=metadata,
        retention=retention,
        snapshot=entry.get("snapshot"),
        is_incremental=bool(entry.get("is_incremental")),
        full_every=entry.get("full_every") or FULL_EVERY,
        set_id=f"{moment:%Y%m%dT%H%M%S.%fZ}",
    )
