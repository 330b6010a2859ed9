# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Signs in Nova's history that a volume was attached for a short while. Cinder keeps no trace of that."""

from __future__ import annotations

import asyncio
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import pairwise

from ..._cloud.nova import Nova
from ..._cloud.records import Action, Server, Volume, parse_time
from ..._cloud.resources import reach
from .mark import timestamp

_TAKES = ("attach_volume", "create")
_GIVES_BACK = ("detach_volume", "delete", "forceDelete")
# A project that builds servers all day has no end of deleted ones.
_MOST_CHANGED_SERVERS = 1000

Span = tuple[datetime, datetime]


async def possibly_used(
    nova: Nova, volumes: Sequence[Volume], servers: Iterable[Server], *, all_projects: bool
) -> frozenset[str]:
    """The ids of those `volumes` during whose life a server took some volume and gave one back."""
    if not volumes:
        return frozenset()
    # Only this filter shows deleted servers to a member.
    query = {"changes-since": timestamp(min(v.created_at for v in volumes)), **reach(all_projects=all_projects)}
    changed, _is_whole = await nova.first_rows("/servers/detail", "servers", query, _MOST_CHANGED_SERVERS)
    projects, last_change = {volume.project_id for volume in volumes}, max(volume.updated_at for volume in volumes)
    witnesses = {
        server.id
        for server in (*servers, *map(Server, changed))
        if (not all_projects or server.json.get("tenant_id") in projects) and server.created_at <= last_change
    }
    histories = await asyncio.gather(*map(nova.actions, sorted(witnesses)))
    return spanning(volumes, [span for actions in histories for span in spans_of_use(actions)])


def spans_of_use(actions: Iterable[Action]) -> list[Span]:
    """From each time that the server took a volume to the next that it gave one back. Nova doesn't say which one."""
    relevant = (each for each in actions if each.name in (*_TAKES, *_GIVES_BACK) and each.json.get("start_time"))
    events = sorted((parse_time(action.json["start_time"]), action.name in _GIVES_BACK) for action in relevant)
    return [(start, end) for (start, gave), (end, gives) in pairwise(events) if gives and not gave]


def spanning(volumes: Iterable[Volume], spans: Iterable[Span]) -> frozenset[str]:
    """The ids of the volumes that have a whole span between their creation and their last change."""
    ordered = sorted(spans)
    found = set()
    for volume in volumes:
        first = bisect_left(ordered, (volume.created_at, volume.created_at))
        last = bisect_right(ordered, (volume.updated_at, volume.updated_at))
        if any(end <= volume.updated_at for _start, end in ordered[first:last]):
            found.add(volume.id)
    return frozenset(found)
