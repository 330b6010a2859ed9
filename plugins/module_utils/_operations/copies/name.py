# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The name of one volume's snapshot or backup, as the contest for it sees it."""

from __future__ import annotations

from functools import partial

from ..._cloud.cinder import Cinder
from ..._cloud.records import Copy
from ..._cloud.wire import Reply
from ..._engine.tracker import Pending, Tracker
from ..._errors import Code, Failure
from ..claim import Name
from ..deletion import delete_when_built
from .ceph import danger_to, endangered_by
from .reader import CopyReader
from .wish import CopyWish


class CopyName(Name[Copy]):
    def __init__(self, cinder: Cinder, reader: CopyReader, wish: CopyWish, volume_id: str) -> None:
        super().__init__(cinder, wish.noun, wish.name)
        self.volume_id = volume_id
        self._cinder = cinder
        self._copies = cinder.copies(wish.noun)
        self._reader = reader
        self._description = wish.description

    async def bearers(self) -> list[Copy]:
        # One name may serve a thousand volumes, so ask by the volume where Cinder files them all under it.
        key, value = ("name", self.text) if self._reader.may_have_staged else ("volume_id", self.volume_id)
        found = await self._copies.where(key, value)
        bearers = [copy for copy in found if (copy.name, copy.origin_id) == (self.text, self.volume_id)]
        self._reader.note(bearers)
        return bearers

    async def get(self, resource_id: str) -> Copy | None:
        return await self._copies.get(resource_id)

    async def commit(self, claim: Copy) -> Reply:
        return await self._cinder.update_copy(self.noun, claim.id, {"description": self._description})

    async def rename(self, claim: Copy, name: str) -> Reply:
        return await self._cinder.update_copy(self.noun, claim.id, {"name": name})

    async def discard(self, tracker: Tracker, loser: Copy) -> None:
        def until_twins_are_done(copies: list[Copy]) -> Pending | None:
            twins = (copy for copy in copies if copy.name in (loser.name, self.text))
            return Pending("its twin to be taken") if any(twin.status == "creating" for twin in twins) else None

        read = partial(self._copies.where, "volume_id", loser.volume_id)
        siblings = await tracker.wait(read, until_twins_are_done, at_once=True)
        for copy in siblings:
            if copy.id == loser.id and (owner := endangered_by(copy, siblings)):
                raise Failure(Code.IN_USE, danger_to(owner))
        delete = partial(self._cinder.delete_copy, self.noun, loser.id)
        await delete_when_built(tracker, self.noun, partial(self.get, loser.id), delete)
