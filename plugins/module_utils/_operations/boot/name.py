# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""A server's name, as the contest for it sees it."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from functools import partial

from ..._cloud.nova import Nova
from ..._cloud.records import Server
from ..._cloud.wire import Reply
from ..._engine.tracker import Tracker
from ..claim import Name
from .plan import until_built
from .wish import ServerWish


class ServerName(Name[Server]):
    def __init__(self, nova: Nova, wish: ServerWish, delete: Callable[[Server], Awaitable[None]]) -> None:
        """`delete` removes a server of this run's own, with what was made for it."""
        super().__init__(nova, "server", wish.name)
        self._nova = nova
        self._description = wish.fields.get("description")
        self._delete = delete

    async def bearers(self) -> list[Server]:
        return await self._nova.servers.named(self.text)

    async def get(self, resource_id: str) -> Server | None:
        return await self._nova.servers.get(resource_id)

    async def commit(self, claim: Server) -> Reply:
        return await self._nova.update_server(claim.id, {"description": self._description})

    async def rename(self, claim: Server, name: str) -> Reply:
        return await self._nova.update_server(claim.id, {"name": name})

    async def discard(self, tracker: Tracker, loser: Server) -> None:
        # A delete in the middle of the build could leave a root volume that Nova lists nowhere.
        look = partial(self.get, loser.id)
        if built := await tracker.wait(look, lambda found: until_built(found) if found else None, at_once=True):
            await self._delete(built)
