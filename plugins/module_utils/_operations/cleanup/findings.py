# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Verdicts as the entries and summary of a result, cut to a size that AWX will show."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta

from ..._cloud.records import Copy
from ..._cloud.wire import Json
from .classify import Verdict
from .mark import timestamp
from .stray_copies import CopyVerdict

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


def entry_for_copy(verdict: CopyVerdict, prices: Mapping[str, float] | None) -> Json:
    copy = verdict.copy
    optional = {
        "reason": verdict.reason,
        "delete_after": verdict.delete_after and timestamp(verdict.delete_after),
        "monthly_cost": _cost_of(copy, prices),
    }
    return {
        "id": copy.id,
        "name": copy.name,
        "size": copy.size,
        "resource": copy.noun,
        "volume_id": copy.origin_id,
        "volume_name": verdict.volume_name,
        "project_id": verdict.project_id,
        "status": copy.status,
        "idle_days": round(verdict.age / timedelta(days=1), 1),
        "kind": verdict.kind,
        "evidence": verdict.evidence,
    } | {key: value for key, value in optional.items() if value is not None}


def _cost_of(copy: Copy, prices: Mapping[str, float] | None) -> float | None:
    price = prices and prices.get(copy.noun, prices.get("default"))
    return round(price * copy.size, 4) if isinstance(price, float) else None


def total_of_copies(copies: Sequence[Copy], prices: Mapping[str, float] | None) -> Json:
    cost = {"monthly_cost": round(sum(_cost_of(copy, prices) or 0 for copy in copies), 2)} if prices else {}
    return {"count": len(copies), "size": sum(copy.size for copy in copies), **cost}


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
    summary = summary | {"by_project": by_project, "left_out": left_out}
    if "project_names" in summary:
        summary["project_names"] = {key: name for key, name in summary["project_names"].items() if key in by_project}
    return shown | {"summary": summary}
