# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Choosing the one set of copies that a host's volumes are restored from. Nothing here reads or writes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from ..._cloud.records import Copy
from ..._cloud.wire import Json
from ..._errors import Code, Failure, listed, quoted
from ..._metadata import SET
from ..copies.archive import BACKUP_SOURCES, is_usable
from ..copies.wish import is_named_by_schedule
from .moment import shown


@dataclass(frozen=True)
class History:
    """All the copies that could fill one entry."""

    source: str
    copies: Sequence[Copy]
    successions: Sequence[tuple[str, str]] = ()
    """The ids of a volume and of one that it has replaced, as far as living volumes record that."""
    zone: str | None = None
    """That the new volume must be in. Only a backup can leave its zone."""
    zones: Mapping[str, str] = field(default_factory=dict)
    """Of the volumes that have snapshots, by id."""

    def lineage_of(self, volume_id: str) -> frozenset[str]:
        """The volumes that restores have joined into one line with it."""
        links = {*self.successions, *((copy.origin_id, each) for copy in self.copies for each in copy.replaced_ids)}
        lineage = {volume_id}
        while more := {each for link in links if lineage.intersection(link) for each in link} - lineage:
            lineage |= more
        return frozenset(lineage)

    def can_use(self, copy: Copy) -> bool:
        return copy.noun == "backup" or self.zone in (None, self.zones.get(copy.volume_id, self.zone))


@dataclass(frozen=True)
class Criteria:
    at: datetime | None = None
    series: str | None = None
    using: str | None = None


@dataclass(frozen=True)
class CopySet:
    """The good copies from one run."""

    id: str
    members: Mapping[str, Sequence[Copy]]
    """By the name of the entry that they can fill."""

    @property
    def copies(self) -> list[Copy]:
        return [copy for copies in self.members.values() for copy in copies]

    @property
    def taken_at(self) -> datetime:
        return max(copy.taken_at for copy in self.copies).replace(microsecond=0)

    def is_from_before(self, moment: datetime | None) -> bool:
        """The time in a copy's name is a little earlier than the copy, and may be what the user has pasted."""
        if moment is None or self.taken_at <= moment:
            return True
        return any(copy.name.endswith(f"{moment:%Y%m%dT%H%M%SZ}") for copy in self.copies)

    def row(self, names: Iterable[str]) -> Json:
        return {
            "taken_at": shown(self.taken_at),
            "series": sorted({copy.series for copy in self.copies if copy.series}),
            "kinds": sorted({copy.noun for copy in self.copies}),
            "lacks": sorted(set(names) - self.members.keys()),
        }


def set_id_of(copy: Copy) -> str:
    """The first release recorded none, but gave the copies of one run the same name, with its time."""
    return copy.metadata.get(SET) or (copy.name if is_named_by_schedule(copy.name, copy.series) else copy.id)


def sets_in(histories: Mapping[str, History], criteria: Criteria | None = None) -> list[CopySet]:
    """Newest first. With `criteria`, only the copies that meet them and can be used are members."""
    members: dict[str, dict[str, list[Copy]]] = defaultdict(lambda: defaultdict(list))
    for name, history in histories.items():
        for copy in history.copies:
            if is_usable(copy) and copy.series != BACKUP_SOURCES and _meets(copy, history, criteria):
                members[set_id_of(copy)][name].append(copy)
    sets = [CopySet(set_id, dict(each)) for set_id, each in members.items()]
    return sorted(sets, key=_precedence, reverse=True)


def _meets(copy: Copy, history: History, criteria: Criteria | None) -> bool:
    if criteria is None:
        return True
    return criteria.series in (None, copy.series) and criteria.using in (None, copy.noun) and history.can_use(copy)


def _precedence(copy_set: CopySet) -> tuple[datetime, bool, str]:
    copies = copy_set.copies
    return max(copy.taken_at for copy in copies), any(copy.noun == "snapshot" for copy in copies), copy_set.id


def choose_set(histories: Mapping[str, History], criteria: Criteria) -> tuple[CopySet, list[CopySet]]:
    """The newest complete set that meets the criteria, and the newer ones that lack a volume."""
    eligible = [each for each in sets_in(histories, criteria) if each.is_from_before(criteria.at)]
    for name, history in histories.items():
        copies = [copy for each in eligible for copy in each.members.get(name, ())]
        if not copies:
            raise _no_copy(name, history, criteria)
        _refuse_several_lineages(name, history, copies)
    for place, each in enumerate(eligible):
        if each.members.keys() == histories.keys():
            return each, eligible[:place]
    cause = f"no set{_described(criteria)} has a good copy of each of {listed(map(quoted, histories))}"
    cure = "widen the choice, or restore each volume in a run of its own if their data needn't be of one moment"
    raise Failure(Code.INCOMPLETE_SET, cause, cure)


def _no_copy(name: str, history: History, criteria: Criteria) -> Failure:
    cause = f"there is no good {criteria.using or 'snapshot or backup'} of {quoted(history.source)}"
    if not history.copies:
        return Failure(Code.NOT_FOUND, cause, f"check the name, or map {quoted(name)} in `stowage_restore_sources`")
    if not any(map(history.can_use, history.copies)):
        cause += f" for availability zone {quoted(history.zone or '')}, since a snapshot can't leave its own"
        return Failure(Code.NOT_FOUND, cause, "take a backup of it, or set the entry's `availability_zone`")
    return Failure(Code.NOT_FOUND, cause + _described(criteria), "choose one of the sets that there are")


def _described(criteria: Criteria) -> str:
    series = f" in the series {quoted(criteria.series)}" if criteria.series else ""
    return series + (f" from {shown(criteria.at)} or before" if criteria.at else "")


def _refuse_several_lineages(name: str, history: History, copies: Sequence[Copy]) -> None:
    """A blank volume may have taken the name of a lost one, and have the newer copies."""
    lineages = {origin_id: history.lineage_of(origin_id) for origin_id in {copy.origin_id for copy in copies}}
    newest = {lineages[copy.origin_id]: copy for copy in sorted(copies, key=lambda copy: copy.taken_at)}
    if len(newest) > 1:
        volumes = listed(f"{copy.origin_id} until {shown(copy.taken_at)}" for copy in newest.values())
        cause = f"there are copies of {len(newest)} unrelated volumes that were named {quoted(history.source)}"
        cure = f"map {quoted(name)} to one of these ids in `stowage_restore_sources`"
        raise Failure(Code.AMBIGUOUS_NAME, f"{cause} ({volumes})", cure)
