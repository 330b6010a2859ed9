# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The snapshots, clones, backups and images that were made from volumes after the survey."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import TypeVar

from ..._cloud.cinder import BACKUPS, VOLUMES
from ..._cloud.cloud import Cloud
from ..._cloud.records import Copy, Record
from ..._cloud.resources import Kind, reach
from .last_backup import is_last_backup
from .survey import Survey

R = TypeVar("R", bound=Record)

_FIRST_PAGE = 20
# The cloud's hosts may disagree about the time, and its replies give only whole seconds.
_CLOCK_SKEW = timedelta(seconds=5)
_LONGEST_HOLD_UP = 1.0


@dataclass(frozen=True)
class Offspring:
    snapshot_ids: frozenset[str] = frozenset()
    has_others: bool = False
    """A clone, a backup or an image that the survey didn't know."""


class OffspringWatch:
    """Cinder can't filter clones by their source, so the volumes that ask together share one look at what is new.

    Every answer comes from reads that began after the question.
    """

    def __init__(self, cloud: Cloud, survey: Survey, *, all_projects: bool) -> None:
        self._cloud = cloud
        self._survey = survey
        self._reach = reach(all_projects=all_projects)
        self._known_backups = {backup.id for backup in survey.backups or ()}
        self._listings: set[asyncio.Future[list[Copy]]] = set()
        self._next_look: asyncio.Future[set[str | None]] | None = None

    async def offspring_of(self, volume_id: str) -> Offspring:
        listing = asyncio.ensure_future(self._cloud.cinder.snapshots.every(volume_id=volume_id, **self._reach))
        self._listings.add(listing)
        listing.add_done_callback(self._listings.discard)
        snapshots = await listing
        if self._next_look is None:
            self._next_look = asyncio.ensure_future(self._look_at_sources())
        # One volume's timeout must not cancel the look for the others.
        sources = await asyncio.shield(self._next_look)
        snapshot_ids = frozenset(snapshot.id for snapshot in snapshots if snapshot.volume_id == volume_id)
        return Offspring(snapshot_ids, not sources.isdisjoint({volume_id, *snapshot_ids}))

    async def _look_at_sources(self) -> set[str | None]:
        """The ids of the volumes and snapshots that something was made from."""
        if self._listings:  # these volumes are about to ask too
            await asyncio.wait(self._listings, timeout=_LONGEST_HOLD_UP)
        self._next_look = None
        volumes, backups, images = await asyncio.gather(
            self._newest(VOLUMES),
            self._newest(BACKUPS) if self._survey.backups is not None else asyncio.sleep(0, []),
            self._cloud.glance.list_images_by_snapshot() if self._survey.has_asked_glance else asyncio.sleep(0, {}),
        )
        return {
            *(volume.json.get(key) for volume in volumes for key in ("source_volid", "snapshot_id")),
            *(each.origin_id for each in backups if each.id not in self._known_backups and not is_last_backup(each)),
            *images,
        }

    async def _newest(self, kind: Kind[R]) -> Sequence[R]:
        """At least those that were created since the survey began, without listing the whole project."""
        since, most = self._survey.began - _CLOCK_SKEW, _FIRST_PAGE
        path, query = f"/{kind.plural}/detail", {"sort": "created_at:desc", **self._reach}
        while True:
            rows, is_whole = await self._cloud.cinder.first_rows(path, kind.plural, query, most, wants=kind.wants)
            records = [kind.record(row) for row in rows]
            times = [record.created_at for record in records]
            if is_whole or (times[-1] < since and times == sorted(times, reverse=True)):
                return records
            most *= 8
