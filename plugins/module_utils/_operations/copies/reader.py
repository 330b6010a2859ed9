# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Reading all the snapshots or backups that hold one volume's data."""

from __future__ import annotations

import asyncio
from collections import defaultdict
from collections.abc import Iterable
from functools import partial

from ..._cloud.cinder import Cinder
from ..._cloud.records import Copy, Volume
from ..._metadata import ORIGIN
from ..._option_types import is_id
from .ceph import is_ceph_proven, is_other_driver_proven
from .origin import is_inherited, outside_every_series


class CopyReader:
    """Cinder files a backup of a scratch volume under that volume, so those are found by their ids."""

    def __init__(self, cinder: Cinder, noun: str) -> None:
        self.scratch: tuple[Volume, ...] = ()
        """As of the last read."""
        self.may_have_staged = noun == "backup"
        self._cinder = cinder
        self._noun = noun
        self._staged_ids: set[str] = set()
        self._gone_ids: set[str] = set()

    def note(self, copies: Iterable[Copy]) -> None:
        self._staged_ids |= {copy.id for copy in copies if copy.origin_id != copy.volume_id}

    async def read(self, volume_id: str, sought_name: str | None = None) -> list[Copy]:
        if not is_id(volume_id):
            return []
        resources = self._cinder.copies(self._noun)
        own = await resources.where("volume_id", volume_id)
        self.may_have_staged &= not is_other_driver_proven(own)
        if not self.may_have_staged:
            return own
        self.note((await self._cinder.backups_by_metadata()).get((ORIGIN, volume_id), ()))
        # That listing is made once a task. What a rival has taken since shows by its name or its scratch volume.
        if sought_name:
            self.note(backup for backup in await resources.named(sought_name) if backup.origin_id == volume_id)
        if not (self._staged_ids or is_ceph_proven(own)):
            return own
        self.scratch = tuple(await self._cinder.scratch_volumes(volume_id))
        for backups in await asyncio.gather(*(resources.where("volume_id", each.id) for each in self.scratch)):
            self.note(backups)
        ids = sorted(self._staged_ids - self._gone_ids)
        staged = [backup for backup in await asyncio.gather(*map(resources.get, ids)) if backup]
        self._gone_ids |= set(ids) - {backup.id for backup in staged}
        self.scratch = tuple(filter(None, [await self._after_its_backup(each, staged) for each in self.scratch]))
        return own + staged

    async def _after_its_backup(self, scratch: Volume, backups: Iterable[Copy]) -> Volume | None:
        """A backup may end after its volume was read. Cinder frees the volume first, so one more read shows that."""
        states = {backup.status for backup in backups if backup.volume_id == scratch.id}
        is_outdated = scratch.status == "backing-up" and states and "creating" not in states
        return await self._cinder.volumes.get(scratch.id) if is_outdated else scratch


class InheritanceReader:
    """Reads the copies of the volumes that a volume has replaced, so that their series go on in it."""

    def __init__(self, cinder: Cinder, noun: str) -> None:
        self._readers: dict[str, CopyReader] = defaultdict(partial(CopyReader, cinder, noun))

    async def read(self, heir: Volume) -> list[Copy]:
        """Those that it hasn't inherited are there too, since one backup can depend on another."""
        groups = await asyncio.gather(*(self._readers[each].read(each) for each in heir.replaced_ids))
        return [copy if is_inherited(copy, heir) else outside_every_series(copy) for group in groups for copy in group]
