# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Verdicts as the entries and summary of a result, cut to a size that AWX will show."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta

from ..._cloud.wire import Json
from .classify import Verdict
from .mark import timestamp

Groups = Mapping[str, Sequence[Json]]

# AWX replaces a result of over 700,000 characters with {}.
_ROOM = 500_000
_LARGEST_BREAKDOWN = 200


def entry_for(verdict: Verdict, prices: Mapping[str, float] | None) -> Json:
    volume = verdict.volume
    price = prices and prices.get(volume.volume_type, prices.get("default"))
    optional = {
        "kind": verdict.kind,
        "evidence": verdict.evidence or None,
        "reason": verdict.reason,
        "delete_after": verdict.delete_after and timestamp(verdict.delete_after),
        "monthly_cost": round(price * volume.size, 4) if isinstance(price, float) else None,
    }
    return {
        "id": volume.id,
        "name": volume.name,
        "size": volume.size,
        "volume_type": volume.volume_type,
        "project_id": volume.project_id,
        "status": volume.status,
        "idle_days": round(verdict.idle / timedelta(days=1), 1),
    } | {key: value for key, value in optional.items() if value is not None}


def largest_first(verdicts: Iterable[Verdict]) -> list[Verdict]:
    return sorted(verdicts, key=lambda verdict: (-verdict.volume.size, -verdict.idle, verdict.volume.id))


def summarise(orphans: Sequence[Json], groups: Groups, now: datetime, *, is_priced: bool) -> Json:
    def total(entries: Sequence[Json]) -> Json:
        cost = {"monthly_cost": round(sum(entry.get("monthly_cost", 0) for entry in entries), 2)} if is_priced else {}
        return {"count": len(entries), "size": sum(entry["size"] for entry in entries), **cost}

    def breakdown(key: str) -> Json:
        parts: dict[str, list[Json]] = defaultdict(list)
        for entry in orphans:
            parts[entry[key] or "unknown"].append(entry)
        totals = {name: total(entries) for name, entries in parts.items()}
        return dict(sorted(totals.items(), key=lambda pair: -pair[1]["size"]))

    return {
        "as_of": timestamp(now),
        "orphans": total(orphans),
        **{name: total(entries) for name, entries in groups.items()},
        "by_kind": breakdown("kind"),
        "by_type": breakdown("volume_type"),
        "by_project": breakdown("project_id"),
    }


def cut_to_fit(groups: Groups, summary: Json) -> Json:
    """The groups take their room in order, so what was changed comes before what was kept."""
    room = _ROOM
    shown: Json = {}
    for name, entries in groups.items():
        shown[name] = []
        for entry in entries:
            room -= len(json.dumps(entry)) + 2
            if room < 0:
                break
            shown[name].append(entry)
    left_out = sum(len(entries) - len(shown[name]) for name, entries in groups.items())
    by_project = dict(list(summary["by_project"].items())[:_LARGEST_BREAKDOWN])
    return shown | {"summary": summary | {"by_project": by_project, "left_out": left_out}}
