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
from ..._cloud.wire import Json, Reply
from ..._engine.context import TaskContext
from ..._engine.job import Job
from ..._engine.tracker import Judge
from ..._errors import Code, Failure, Missing, Transient, Unclear, quoted
from ..._metadata import UNBOOTED
from ..attachment.holders import Holds, is_contested, observe_holds
from ..claim import Contest, SettleClaims
from ..volume.job import VolumeJob
from ..volume.wish import VolumeWish
from .ingredients import Ingredients, gather_ingredients
from .name import ServerName
from .plan import Boot, BootObservation, BootPlan, CreateRoot, Discard, Disk, Step, failed_boot, plan_boot, the_server
from .request import BootRequest
from .undo import discard_server, is_root_made_by_nova, release_reservations
from .wish import DiskWish, ServerWish


class BootJob(Job[BootObservation, Step]):
    def __init__(self, context: TaskContext, wish: ServerWish, volume_jobs: Sequence[VolumeJob]) -> None:
        """`volume_jobs` has one job for each of the wish's disks, already checked."""
        super().__init__(context, f"boot server {quoted(wish.name)}", wish.name)
        self.wish = wish
        self.request: BootRequest | None = None
        """The one that this run has sent, unless Nova refused it."""
        self._disks = list(zip(wish.disks, volume_jobs, strict=True))
        self._own_root: VolumeJob | None = None
        self._contest = Contest(self.tracker, ServerName(context.cloud.nova, wish, self._delete_own_server))
        self._ingredients: Ingredients | None = None

    @property
    def server(self) -> Server | None:
        return the_server(self.wish.name, self.seen) if self.seen else None

    async def observe(self) -> BootObservation:
        nova = self.cloud.nova
        seen = BootObservation(
            tuple(await nova.servers.matching(self.wish.name)), await nova.offer(), frozenset(self._contest.mine)
        )
        server = the_server(self.wish.name, seen)
        self.tracker.saw(server.status if server else "absent", server_id=server.id if server else "")
        if server:
            is_new = self.request is not None and server.status == "ACTIVE"
            return replace(seen, unconfirmed=await self._unconfirmed(server)) if is_new else seen
        self._ingredients = self._ingredients or await gather_ingredients(self.cloud, self.wish)
        disks = await asyncio.gather(*(self._disk(disk, job) for disk, job in self._disks))
        return replace(seen, ingredients=self._ingredients, disks=tuple(disks))

    async def _disk(self, wish: DiskWish, job: VolumeJob) -> Disk:
        volume = job.outlook.volume if job.outlook else None
        if job.volume and not (job.has_work or self.context.is_check):
            volume = await self.cloud.cinder.volumes.get(job.volume.id)
            if volume is None:
                raise Failure(Code.NOT_FOUND, f"volume {job.volume.id} was deleted meanwhile", "run the task again")
        holds = await observe_holds(self.cloud, volume) if volume and is_contested(volume) else Holds()
        is_to_be_made = volume is not None and not volume.id
        return Disk(wish, volume, holds, is_new=is_to_be_made or job.has_made_it)

    async def _unconfirmed(self, server: Server) -> tuple[str, ...]:
        assert self.request
        requested = self.request.volume_ids if server.id in self._contest.mine else ()
        ids = sorted({*requested, *server.volumes})
        volumes = await asyncio.gather(*map(self.cloud.cinder.volumes.get, ids))
        return tuple(
            volume_id
            for volume_id, volume in zip(ids, volumes, strict=True)
            if not (volume_id in server.volumes and volume and server.id in volume.attachments)
        )

    def plan(self, seen: BootObservation) -> BootPlan:
        return plan_boot(self.wish, seen)

    async def apply(self, step: Step, seen: BootObservation) -> Judge[BootObservation] | None:
        match step:
            case CreateRoot(wish):
                assert self.wish.new_root
                self._own_root = await self._bring_about(wish)
                flag = self.wish.new_root.dies_with_server
                self._disks.append((DiskWish(wish, delete_on_termination=flag, is_root=True), self._own_root))
            case Boot(request):
                await self._boot(request)
            case SettleClaims():
                await self._contest.settle()
            case Discard():
                await self._discard(next(server for server in seen.matches if server.id == step.server_id))
        return None

    async def _bring_about(self, wish: VolumeWish) -> VolumeJob:
        job = VolumeJob(self.context.having(wait=True), wish)
        await self.delegate(job)
        return job

    async def _boot(self, request: BootRequest) -> None:
        if self._own_root and self._own_root.volume:
            # Before the boot, so that a root which has been used never keeps the key.
            with suppress(Missing):
                await self.tracker.insist(partial(self.cloud.cinder.remove_metadata, self._own_root.volume, UNBOOTED))
        try:
            await self._contest.create(partial(self._send, request))
        except Failure as refusal:
            if not (isinstance(refusal, Transient) or self._contest.mine):
                await self._delete_unused(self._own_root_ids)
            raise

    async def _send(self, request: BootRequest, token: str) -> Reply:
        earlier, self.request = self.request, request
        try:
            return await self.cloud.nova.boot(request.with_claim(token), request.needs)
        except Unclear:
            raise
        except Failure as refusal:
            self.request = earlier
            await release_reservations(self.tracker, request.volume_ids, refusal)
            raise

    @property
    def _own_root_ids(self) -> list[str]:
        root = self._own_root
        return [root.volume.id] if root and root.volume and root.has_made_it else []

    async def _discard(self, server: Server) -> None:
        request_id = self.tracker.request_id
        try:
            await self._delete_own_server(server)
        except Failure as obstacle:
            cure = f"the server is left in place, as {obstacle.cause}, so save that data before you delete it"
        else:
            cure = "it is deleted and the volumes that you had are free, so remove the cause and run again"
        self.tracker.request_id = request_id
        raise failed_boot(server, cure)

    async def _delete_own_server(self, server: Server) -> None:
        assert self.request
        roots = self._own_root_ids or await self._roots_made_by_nova(server)
        await discard_server(self.tracker, server, {*roots, *self.request.flagged_ids})
        await self._delete_unused(roots)

    async def _roots_made_by_nova(self, server: Server) -> list[str]:
        assert self.request
        image = self._ingredients.image if self._ingredients else None
        if not (self.wish.new_root and image):
            return []
        others = await asyncio.gather(
            *map(self.cloud.cinder.volumes.get, server.volumes.keys() - self.request.volume_ids)
        )
        roots = [volume.id for volume in others if volume and is_root_made_by_nova(volume, server, image.id)]
        return roots if len(roots) == 1 else []

    async def _delete_unused(self, root_ids: Sequence[str]) -> None:
        for volume_id in root_ids:
            try:
                await self._bring_about(VolumeWish(volume_id, is_present=False))
            except Failure as obstacle:
                self.context.warn(f"The unused root volume {volume_id} is left behind, as {obstacle.cause}.")

    def warn_of_twins(self) -> None:
        """A boot that Nova got very late is a second server. It runs, so only a person can tell that it is unused."""
        for twin in self.seen.matches if self.seen and self.server else ():
            if twin.is_claim and twin != self.server and not twin.is_being_deleted:
                self.context.warn(
                    f"Server {twin.id} lost a race for the name {quoted(twin.name)}; delete it if it stays."
                )

    def view(self, seen: BootObservation) -> Json:
        server = the_server(self.wish.name, seen)
        return {"name": server.name, "status": server.status} if server else {}
