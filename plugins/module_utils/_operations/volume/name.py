# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""A volume's name, as the contest for it sees it."""

from __future__ import annotations

from functools import partial

from ..._cloud.cinder import Cinder
from ..._cloud.records import Volume
from ..._cloud.wire import Reply
from ..._engine.tracker import Tracker
from ..._metadata import CLAIM
from ..claim import Name
from ..deletion import delete_when_built


class VolumeName(Name[Volume]):
    def __init__(self, cinder: Cinder, text: str) -> None:
        super().__init__(cinder, "volume", text)
        self._cinder = cinder

    async def bearers(self) -> list[Volume]:
        return await self._cinder.volumes.named(self.text)

    async def get(self, resource_id: str) -> Volume | None:
        return await self._cinder.volumes.get(resource_id)

    async def commit(self, claim: Volume) -> Reply:
        return await self._cinder.remove_metadata(claim, CLAIM)

    async def rename(self, claim: Volume, name: str) -> Reply:
        return await self._cinder.update_volume(claim.id, name=name)

    async def discard(self, tracker: Tracker, loser: Volume) -> None:
        await delete_when_built(
            tracker, "volume", partial(self.get, loser.id), partial(self._cinder.delete_volume, loser.id)
        )
