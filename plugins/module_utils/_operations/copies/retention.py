# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Which members of a series go, and which of those can't yet."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from ..._cloud.records import Copy
from ..._metadata import UNCONFIRMED
from ..claim import LOST
from ..lease import is_long_dead
from .ceph import danger_to, endangered_by

IN_A_CHAIN = "incremental backups depend on it"
# The run that took a snapshot under a freeze confirms it within minutes, unless that run is dead.
_TIME_TO_CONFIRM = timedelta(days=1)
PERIODS: dict[str, Callable[[datetime], Hashable]] = {
    "keep_daily": lambda moment: moment.date(),
    "keep_weekly": lambda moment: moment.isocalendar()[:2],
    "keep_monthly": lambda moment: (moment.year, moment.month),
    "keep_yearly": lambda moment: moment.year,
}
"""For each tier's option, the period that a time in UTC falls in."""


@dataclass(frozen=True)
class Retention:
    """A member stays if any rule keeps it."""

    keep: int | None = None
    keep_within: timedelta | None = None
    tiers: Mapping[str, int] = field(default_factory=dict)
    """For some of `PERIODS`, how many periods keep their newest member."""


@dataclass(frozen=True)
class Pruning:
    going: tuple[Copy, ...] = ()
    """Newest first, which is the only order in which a chain of backups can be deleted."""
    held_back: tuple[tuple[Copy, str], ...] = ()


def newest_first(copies: Iterable[Copy]) -> list[Copy]:
    """By the age of their data. Every run must get the same order, also where the clock has only whole seconds."""
    return sorted(copies, key=lambda copy: (copy.taken_at, copy.created_at, copy.name, copy.id), reverse=True)


def good_members(copies: Sequence[Copy], series: str) -> list[Copy]:
    """Newest first. A claim doesn't count, because its run may yet withdraw it."""
    return newest_first(copy for copy in copies if copy.series == series and copy.is_good and not copy.is_claim)


def expired(copies: Sequence[Copy], series: str, retention: Retention, now: datetime, spared_id: str) -> list[Copy]:
    """`copies` are all of one volume's."""
    good = good_members(copies, series)
    in_a_tier = {
        member.id for tier, count in retention.tiers.items() for member in _newest_by_period(good, tier)[:count]
    }
    good = good[: retention.keep or 1]
    if not good or retention == Retention():
        return []
    members = newest_first(copy for copy in copies if copy.series == series)
    newest, oldest_kept = members.index(good[0]), members.index(good[-1])

    def is_due(place: int, member: Copy) -> bool:
        if member.is_claim and member.name.endswith(LOST):
            return member.status in ("available", "error") and place > newest
        if member.is_claim and not is_long_dead(member, now):
            return False
        if retention.keep_within is not None and now - member.taken_at <= retention.keep_within:
            return False
        if member.is_in_error:
            return place > newest
        return member.is_good and place > oldest_kept and len(good) == (retention.keep or 1)

    due = [member for place, member in enumerate(members) if is_due(place, member)]
    due += [copy for copy in _abandoned(copies, series, now) if copy.taken_at < good[0].taken_at]
    return [copy for copy in due if copy.id != spared_id and copy.id not in in_a_tier]


def _newest_by_period(members: Sequence[Copy], tier: str) -> list[Copy]:
    """`members` and the result are newest first."""
    newest: dict[Hashable, Copy] = {}
    for member in members:
        newest.setdefault(PERIODS[tier](member.taken_at), member)
    return list(newest.values())


def _abandoned(copies: Sequence[Copy], series: str | None, now: datetime) -> list[Copy]:
    """Those that were taken for the series, but never joined it, as nobody saw that their freeze held."""
    meant = (copy for copy in copies if series and not copy.series and copy.metadata.get(UNCONFIRMED) == series)
    return [copy for copy in meant if now - copy.taken_at > _TIME_TO_CONFIRM]


def may_expire(
    copies: Sequence[Copy], series: str | None, retention: Retention, now: datetime, *, is_one_more_due: bool
) -> bool:
    """Whether it is worth asking what depends on the members. It errs towards yes."""
    if retention == Retention():
        return False
    members = [copy for copy in copies if copy.series == series]
    if _abandoned(copies, series, now) or any(member.is_claim or member.is_in_error for member in members):
        return True
    is_any_old = any(now - member.taken_at >= (retention.keep_within or timedelta.min) for member in members)
    return is_any_old and len(members) + is_one_more_due > (retention.keep or 1)


def plan_pruning(copies: Sequence[Copy], candidates: Sequence[Copy], obstacles: Mapping[str, str]) -> Pruning:
    """`obstacles` says, by id, why a copy is known to have to stay."""
    pruning = _respect_chains(copies, candidates, obstacles)
    going_ids = {copy.id for copy in pruning.going}
    dangers = {
        copy.id: danger_to(owner)
        for copy in pruning.going
        if (owner := endangered_by(copy, copies)) and owner.id not in going_ids
    }
    return plan_pruning(copies, candidates, {**obstacles, **dangers}) if dangers else pruning


def _respect_chains(copies: Sequence[Copy], candidates: Sequence[Copy], obstacles: Mapping[str, str]) -> Pruning:
    candidate_ids = {candidate.id for candidate in candidates}
    going: list[Copy] = []
    held_back: list[tuple[Copy, str]] = []
    # Cinder doesn't name a backup's parent. It is the volume's last good backup before it, whatever its series.
    do_children_go: dict[str, list[bool]] = {}
    for copy in newest_first(copies):
        children = do_children_go.setdefault(copy.volume_id, [])
        obstacle = obstacles.get(copy.id)
        if copy.status not in ("available", "error"):
            obstacle = obstacle or f"it is in state {copy.status}"
        # Cinder's flag leaves out a child that has failed or is being taken, which holds its parent all the same.
        if (copy.has_dependents and not children) or (copy.is_good and not all(children)):
            obstacle = obstacle or IN_A_CHAIN
        goes = copy.id in candidate_ids and not obstacle
        if goes:
            going.append(copy)
        elif obstacle and copy.id in candidate_ids:
            held_back.append((copy, obstacle))
        if copy.is_good:
            children.clear()
        if copy.is_incremental:
            children.append(goes)
    return Pruning(tuple(going), tuple(held_back))
