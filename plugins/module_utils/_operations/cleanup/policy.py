# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Which volumes a report or cleanup is about, and what it may do to them."""

from __future__ import annotations

import fnmatch
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from functools import partial
from typing import Any

from ..._cloud.records import Volume
from ..._option_types import (
    DURATION,
    ID,
    METADATA_FILTER,
    OFF,
    SELECTOR,
    SETTING,
    count,
    duration,
    is_id,
    many,
    option,
    size,
    text,
)
from ..._options import Options, Spec
from .owners import INCLUDABLE

COPY_KINDS = ("failed_copy", "abandoned_copy", "orphaned_backup")
KINDS = ("duplicate", "failed", "unattached", "stale_attachment", "stuck", *COPY_KINDS)
DEFAULT_KINDS = ("duplicate", "failed")
SCOPES = ("name_pattern", "metadata", "volumes")


@dataclass(frozen=True)
class Scope:
    """Each part that is given narrows it, and an empty part selects nothing."""

    names: re.Pattern[str] | None = None
    metadata: Mapping[str, str | None] | None = None
    ids: frozenset[str] | None = None
    project_id: str | None = None

    def covers(self, volume: Volume) -> bool:
        return (
            (self.project_id is None or volume.project_id in (None, self.project_id))
            and (self.ids is None or volume.id in self.ids)
            and (self.names is None or self.names.match(volume.name) is not None)
            and (self.metadata is None or self.metadata.items() <= volume.metadata.items())
        )


@dataclass(frozen=True)
class Policy:
    scope: Scope
    kinds: frozenset[str] = frozenset(KINDS)
    min_age: timedelta = timedelta(hours=24)
    included_owners: frozenset[str] = frozenset()
    cascade: bool = False
    idle_since: datetime | None = None
    described: frozenset[str] = frozenset()
    """The names and ids of the volumes that an inventory has."""


def policy_from(options: Options, default_kinds: tuple[str, ...]) -> Policy:
    globs, metadata, ids = options["name_pattern"], options["metadata"], options["volumes"]
    scope = Scope(
        names=None if globs is None else re.compile("|".join(map(fnmatch.translate, globs)) or "(?!)"),
        metadata=metadata,
        ids=None if ids is None else frozenset(ids),
    )
    return Policy(
        scope,
        kinds=frozenset(default_kinds if options["kinds"] is None else options["kinds"]),
        min_age=duration(options["min_age"]),
        included_owners=frozenset(options["include_managed_by"] or ()),
        cascade=options["cascade"],
        idle_since=datetime.fromisoformat(options["idle_since"]) if options.get("idle_since") else None,
        described=frozenset(each.lower() if is_id(each) else each for each in options["described"] or ()),
    )


def _parse_time(given: Any) -> str:
    try:
        moment = datetime.fromisoformat(text(given).replace("Z", "+00:00"))
    except ValueError:
        raise ValueError("give a time such as 2027-01-31T08:00:00Z") from None
    return (moment if moment.tzinfo else moment.replace(tzinfo=timezone.utc)).isoformat()


def _parse_prices(given: Any) -> dict[str, float]:
    """For a GiB and a month, by volume type. The key `default` is for all other types."""
    prices = given if isinstance(given, Mapping) else {"default": given}
    for price in prices.values():
        if not re.fullmatch(r"([0-9]{1,9}\.?[0-9]{0,20}|\.[0-9]{1,20})(e-[0-9]{1,2})?", str(price).strip()):
            raise ValueError("give numbers with a point and no unit, such as 0.05")
    return {volume_type: float(price) for volume_type, price in prices.items()}


REPORT_OPTIONS: Spec = dict.fromkeys(("whole_project", "all_projects", "cascade", "full_result"), OFF) | {
    "name_pattern": many(SELECTOR),
    "metadata": METADATA_FILTER,
    "volumes": many(ID),
    "kinds": many(SELECTOR, choices=list(KINDS)),
    "min_age": DURATION | {"default": "24h"},
    "include_managed_by": many(SETTING, choices=list(INCLUDABLE)),
    "described": many(SETTING),
    "price": option("raw", _parse_prices),
    "report_dir": option("path"),
}
CLEANUP_OPTIONS: Spec = REPORT_OPTIONS | {
    **{
        name: REPORT_OPTIONS[name] | {"context": REPORT_OPTIONS[name]["context"] | {"refuses_null": True}}
        for name in SCOPES
    },
    "grace": DURATION | {"default": "7d"},
    "idle_since": option("str", _parse_time, blank="error"),
    "max_count": count(default=50),
    "max_size": option("raw", partial(size, least=0)),
    "backup_first": OFF,
}
