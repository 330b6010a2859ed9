# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Which members of a series go, and which of those can't yet."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TypeVar

from ..._cloud.records import Copy

C = TypeVar("C", bound=Copy)

# A good copy is in one of the last two states while something reads it.
_GOOD = ("available", "restoring", "backing-up")


@dataclass(frozen=True)
class Retention:
    """A member stays if either rule keeps it."""

    keep: int | None = None
    keep_within: timedelta | None = None


@dataclass(frozen=True)
class Pruning:
    going: tuple[Copy, ...] = ()
    """Newest first, which is the only order in which a chain of backups can be deleted."""
    held_back: tuple[tuple[Copy, str], ...] = ()


def newest_first(copies: Iterable[C]) -> list[C]:
    return sorted(copies, key=lambda copy: (copy.created_at, copy.name, copy.id), reverse=True)


def expired(copies: Sequence[Copy], series: str, retention: Retention, now: datetime, spared_id: str) -> list[Copy]:
    """`copies` are all of one volume's."""
    members = newest_first(copy for copy in copies if copy.series == series)
    good = [member for member in members if member.status in _GOOD]
    if not good or retention == Retention():
        return []
    kept = {spared_id, *(member.id for member in good[: retention.keep or 1])}
    return [
        member
        for member in members[members.index(good[0]) :]
        if member.id not in kept
        and member.status not in ("creating", "deleting")
        and (retention.keep_within is None or now - member.created_at > retention.keep_within)
    ]


def plan_pruning(copies: Sequence[Copy], candidates: Sequence[Copy], obstacles: Mapping[str, str]) -> Pruning:
    """`obstacles` says, by id, why a copy is known to have to stay."""
    candidate_ids = {candidate.id for candidate in candidates}
    going: list[Copy] = []
    held_back: list[tuple[Copy, str]] = []
    # Cinder doesn't name a backup's parent. It is the last good backup before it, whatever its series.
    do_children_go: list[bool] = []
    for copy in newest_first(copies):
        obstacle = obstacles.get(copy.id)
        if copy.status not in ("available", "error"):
            obstacle = obstacle or f"it is in state {copy.status}"
        if copy.has_dependents and not (do_children_go and all(do_children_go)):
            obstacle = obstacle or "incremental backups depend on it"
        goes = copy.id in candidate_ids and not obstacle
        if goes:
            going.append(copy)
        elif obstacle and copy.id in candidate_ids:
            held_back.append((copy, obstacle))
        if copy.status in _GOOD:
            do_children_go.clear()
        if copy.is_incremental:
            do_children_go.append(goes)
    return Pruning(tuple(going), tuple(held_back))
