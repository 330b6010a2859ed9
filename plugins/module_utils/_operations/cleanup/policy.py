# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Which volumes a report or cleanup is about, and what it may do to them."""

from __future__ import annotations

import fnmatch
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from typing import Any

from ..._cloud.records import Volume, is_id
from ..._errors import invalid, quoted
from ..._options import Options, Spec, duration_of, metadata_filter
from .owners import INCLUDABLE

KINDS = ("duplicate", "failed", "unattached", "stale_attachment", "stuck")
SCOPES = frozenset({"name_pattern", "metadata", "volumes"})
OPTIONS: Spec = {
    "name_pattern": {"type": "list", "elements": "str"},
    "metadata": {"type": "dict"},
    "volumes": {"type": "list", "elements": "str"},
    "whole_project": {"type": "bool", "default": False},
    "all_projects": {"type": "bool", "default": False},
    "kinds": {"type": "list", "elements": "str", "choices": list(KINDS)},
    "min_age": {"type": "str", "default": "24h"},
    "include_managed_by": {"type": "list", "elements": "str", "choices": list(INCLUDABLE)},
    "cascade": {"type": "bool", "default": False},
    "price": {"type": "raw"},
    "report_dir": {"type": "path"},
    "full_result": {"type": "bool", "default": False},
}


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
            and (self.metadata is None or (bool(self.metadata) and self.metadata.items() <= volume.metadata.items()))
        )


@dataclass(frozen=True)
class Policy:
    scope: Scope
    kinds: frozenset[str] = frozenset(KINDS)
    min_age: timedelta = timedelta(hours=24)
    included_owners: frozenset[str] = frozenset()
    cascade: bool = False
    idle_since: datetime | None = None


def policy_from(options: Options, default_kinds: tuple[str, ...]) -> Policy:
    for text in options["volumes"] or ():
        if not is_id(text):
            raise invalid(f"`volumes` has {quoted(text[:100])}, which is no id", "give ids, or use `name_pattern`")
    globs, metadata, ids = options["name_pattern"], options["metadata"], options["volumes"]
    scope = Scope(
        names=None if globs is None else re.compile("|".join(map(fnmatch.translate, globs)) or "(?!)"),
        metadata=None if metadata is None else metadata_filter(metadata),
        ids=None if ids is None else frozenset(text.lower() for text in ids),
    )
    return Policy(
        scope,
        kinds=frozenset(default_kinds if options["kinds"] is None else options["kinds"]),
        min_age=duration_of(options, "min_age") or timedelta(),
        included_owners=frozenset(options["include_managed_by"] or ()),
        cascade=options["cascade"],
        idle_since=_time_from(options["idle_since"]) if options.get("idle_since") else None,
    )


def _time_from(text: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text.replace("Z", "+00:00"))
    except ValueError:
        raise invalid(f"`idle_since` is {quoted(text[:100])}", "give a time such as 2027-01-31T08:00:00Z") from None
    return moment if moment.tzinfo else moment.replace(tzinfo=timezone.utc)


def prices_from(given: Any) -> dict[str, float] | None:
    """For a GiB and a month, by volume type. The key `default` is for all other types."""
    if given is None:
        return None
    prices = {}
    for volume_type, text in (given if isinstance(given, Mapping) else {"default": given}).items():
        try:
            price = float(str(text))
        except ValueError:
            price = math.nan
        if not 0 <= price < math.inf:
            raise invalid(
                f"`price` has {quoted(str(text)[:100])}", "give a number with a point and no unit, such as 0.05"
            )
        prices[volume_type] = price
    return prices
