# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The reads and writes behind a server's plan."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from ..._cloud.records import Server
from ..._cloud.wire import Json
from ..._engine.item import Judge
from ..._engine.job import Job
from ..._engine.run import Run
from ..._errors import Code, Failure, Missing, quoted
from ..._metadata import UNBOOTED
from ..attachment.holders import Holds, is_contested, observe_holds
from ..lost_reply import create_once
from ..volume.job import VolumeJob
from ..volume.wish import VolumeWish
from .ingredients import Ingredients, gather_ingredients
from .plan import Boot, BootPlan, CreateRoot, Discard, Disk, Seen, Step, failed_boot, judge_boot, plan_boot, the_server
from .request import BootRequest
from .undo import discard_server, release_reservations
from .wish import DiskWish, ServerWish


class BootJob(Job[Seen, Step]):
    def __init__(self, run: Run, wish: ServerWish, volume_jobs: Sequence[VolumeJob]) -> None:
        """`volume_jobs` has one job for each of the wish's disks, already checked."""
        super().__init__(run, f"boot server {quoted(wish.name)}", wish.name)
        self.wish = wish
        self.request: BootRequest | None = None
        """The one that Nova accepted from this run."""
        self._disks = list(zip(wish.disks, volume_jobs, strict=True))
        self._own_root: VolumeJob | None = None
        self._own_id: str | None = None
        self._ingredients: Ingredients | None = None

    @property
    def server(self) -> Server | None:
        return the_server(self.wish.name, self.seen) if self.seen else None

    async def observe(self) -> Seen:
        seen = Seen(tuple(await self._matches()), await self.cloud.nova.offer(), self._own_id)
        server = the_server(self.wish.name, seen)
        self.item.saw(server.status if server else "absent", server_id=server.id if server else "")
        if server:
            is_new = self.request is not None and server.status == "ACTIVE"
            return replace(seen, unconfirmed=await self._unconfirmed(server)) if is_new else seen
        self._ingredients = self._ingredients or await gather_ingredients(self.cloud, self.wish)
        disks = await asyncio.gather(*(self._disk(disk, job) for disk, job in self._disks))
        return replace(seen, ingredients=self._ingredients, disks=tuple(disks))

    async def _matches(self) -> list[Server]:
        return await self.cloud.nova.servers.matching(self.wish.name)

    async def _disk(self, wish: DiskWish, job: VolumeJob) -> Disk:
        volume = job.outlook.volume if job.outlook else None
        if job.volume and not (job.has_work or self.run.is_check):
            volume = await self.cloud.cinder.volumes.get(job.volume.id)
            if volume is None:
                raise Failure(Code.NOT_FOUND, f"volume {job.volume.id} was deleted meanwhile", "run the task again")
        return Disk(
            wish, volume, await observe_holds(self.cloud, volume) if volume and is_contested(volume) else Holds()
        )

    async def _unconfirmed(self, server: Server) -> tuple[str, ...]:
        assert self.request
        ids = sorted({*self.request.volume_ids, *server.volumes} if server.id == self._own_id else server.volumes)
        volumes = await asyncio.gather(*map(self.cloud.cinder.volumes.get, ids))
        return tuple(
            volume_id
            for volume_id, volume in zip(ids, volumes, strict=True)
            if not (volume_id in server.volumes and volume and server.id in volume.attachments)
        )

    def plan(self, seen: Seen) -> BootPlan:
        return plan_boot(self.wish, seen)

    async def apply(self, step: Step, seen: Seen) -> Judge[Seen] | None:
        match step:
            case CreateRoot(wish):
                assert self.wish.new_root
                self._own_root = await self._bring_about(wish)
                flag = self.wish.new_root.dies_with_server
                self._disks.append((DiskWish(wish, delete_on_termination=flag, is_root=True), self._own_root))
            case Boot(request):
                await self._boot(request)
                return partial(judge_boot, self.wish.name)
            case Discard():
                await self._discard(next(server for server in seen.matches if server.id == step.server_id))
        return None

    async def _bring_about(self, wish: VolumeWish) -> VolumeJob:
        job = VolumeJob(self.run, wish)
        await self.delegate(job)
        return job

    async def _boot(self, request: BootRequest) -> None:
        try:
            boot = self.cloud.nova.boot(request.body, request.needs)
            self._own_id = await create_once(self.item, boot, "server", self._matches)
        except Failure as refusal:
            await release_reservations(self.item, request.volume_ids, refusal)
            raise
        self.request, request_id = request, self.item.request_id
        if self._own_root and self._own_root.volume:
            with suppress(Missing):
                await self.item.insist(partial(self.cloud.cinder.remove_metadata, self._own_root.volume, UNBOOTED))
        self.item.request_id = request_id

    async def _discard(self, server: Server) -> None:
        request_id = self.item.request_id
        precious = [job.volume.id for _disk, job in self._disks if job.volume and job is not self._own_root]
        try:
            await discard_server(self.item, server, precious)
        except Failure as obstacle:
            cure = f"the server is left in place, as {obstacle.cause}, so save that data before you delete it"
            raise failed_boot(server, cure) if server.status == "ERROR" else obstacle from None
        # Beside the user's volumes, the server has at most the root that was made for it.
        for volume_id in server.volumes.keys() - precious if self.wish.new_root else ():
            try:
                await self._bring_about(VolumeWish(volume_id, is_present=False))
            except Failure as obstacle:
                self.run.warn(f"The unused root volume {volume_id} is left behind, as {obstacle.cause}.")
        self.item.request_id = request_id
        if server.status == "ERROR":
            raise failed_boot(server, "it is deleted and your volumes are free, so remove the cause and run again")

    def view(self, seen: Seen) -> Json:
        server = the_server(self.wish.name, seen)
        return {"name": server.name, "status": server.status} if server else {}
