# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The reads and writes behind the plan of a snapshot or backup."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ..._clock import time_left
from ..._cloud.microversions import Feature
from ..._cloud.quota import Counted
from ..._cloud.records import Copy, Volume, claimed
from ..._cloud.refusals import one_line
from ..._cloud.resources import only, without_losers
from ..._cloud.wire import Json, Reply
from ..._engine.context import TaskContext
from ..._engine.job import Job
from ..._engine.tracker import Judge
from ..._errors import Code, Failure, Missing, Transient, quoted
from ..claim import Contest, SettleClaims
from ..deletion import delete_when_built
from ..lookup import Named, VolumeFinder
from ..states import judge_deletion
from ..volume.job import VolumeJob
from ..volume.wish import VolumeWish
from .name import CopyName
from .origin import without_origin
from .plan import CopyPlan, plan_copy, pruning, running_member
from .pruner import Pruner
from .reader import CopyReader, InheritanceReader
from .retention import may_expire
from .steps import (
    CopyObservation,
    Delete,
    DeleteScratch,
    MakeScratch,
    Prune,
    Step,
    Take,
    Update,
    claims_on,
    matches,
    the_copy,
)
from .wish import CopyWish

_SLOW_AFTER = 60.0


class CopyJob(Job[CopyObservation, Step]):
    def __init__(self, context: TaskContext, wish: CopyWish) -> None:
        of_volume = "" if wish.volume is None else f" of volume {quoted(wish.volume)}"
        goal = f"{'take' if wish.is_present else 'delete'} {wish.noun} {quoted(wish.name)}{of_volume}"
        super().__init__(context, goal, f"{wish.name} of {wish.volume}" if wish.volume else wish.name)
        self.wish = wish
        self._cinder = context.cloud.cinder
        self._volume = VolumeFinder(self._cinder)
        self._reader = CopyReader(self._cinder, wish.noun)
        self._inheritance = InheritanceReader(self._cinder, wish.noun)
        self._heir: Volume | None = None
        self._pruner = Pruner(self.tracker, wish.noun, self._read)
        self._contests: dict[tuple[str, str], Contest[Copy]] = {}
        self._named: Named | None = None
        self._volume_id = ""
        self._own_scratch_id: str | None = None
        self._obstacles = self._pruner.obstacles

    async def observe(self) -> CopyObservation:
        named = self._named or await self._volume.find(self.wish.volume or "")
        copies = await self._copies_of(named)
        is_slow = self.tracker.timeout - time_left() > min(_SLOW_AFTER, self.tracker.timeout / 3)
        offer, clouds_time = await self._cinder.offer(), self._cinder.clouds_time
        seen = CopyObservation(named, tuple(copies), offer, clouds_time, scratch=self._reader.scratch, is_slow=is_slow)
        if not self._contests and (running := running_member(self.wish, seen)):
            self._take_up(running)
        wish = self.wish
        copy = the_copy(wish, seen)
        # Once the copy exists, its volume no longer matters.
        self._named = named if copy else None
        ids = {"volume_id": named.volume.id if named.volume else "", f"{wish.noun}_id": copy.id if copy else ""}
        self.tracker.saw(copy.status if copy else "absent", **ids)
        if wish.is_present and wish.snapshot and named.volume and not copy:
            seen = replace(seen, source=await self._snapshot_of(named.volume.id, wish.snapshot))
        if wish.noun == "snapshot" and copy and not wish.is_present:
            seen = replace(seen, images=await self.cloud.glance.images_by_snapshot())
        if (
            wish.noun == "snapshot"
            and self.context.waits
            and may_expire(copies, wish.series, wish.retention, clouds_time, is_one_more_due=not (copy and copy.series))
        ):
            await self._note_what_needs_snapshots()
        return replace(seen, obstacles=dict(self._obstacles), own_scratch_id=self._own_scratch_id)

    async def _copies_of(self, named: Named) -> Sequence[Copy]:
        wish = self.wish
        if wish.volume is not None:
            # Backups outlive their volume, which can then still be named by its id.
            self._volume_id = named.volume.id if named.volume else wish.volume.lower()
            self._heir = named.volume if wish.series and wish.is_present else None
            return await self._read(None if self._named else wish.name)
        resources = self._cinder.copies(wish.noun)
        found = await resources.matching(wish.name)
        if wish.noun == "snapshot" or len({copy.volume_id for copy in found}) != 1:
            return found
        return await resources.where("volume_id", found[0].volume_id)  # deleting a backup may harm another

    async def _read(self, sought_name: str | None = None) -> list[Copy]:
        own = await self._reader.read(self._volume_id, sought_name)
        return own + await self._inheritance.read(self._heir) if self._heir and self._heir.replaced_ids else own

    def _take_up(self, running: Copy) -> None:
        self.wish = replace(self.wish, name=running.name)
        self.context.warn(
            f"Backup {quoted(running.name)} of volume {quoted(self.wish.volume or '')} is still being taken, "
            "so this task waits for it and starts no other."
        )

    async def _snapshot_of(self, volume_id: str, name_or_id: str) -> Copy | None:
        found = await self._cinder.snapshots.matching(name_or_id)
        return only(without_losers([each for each in found if each.volume_id == volume_id]), "snapshot", name_or_id)

    async def _note_what_needs_snapshots(self) -> None:
        for snapshot_id, volume in (await self._cinder.volumes_by_source_snapshot()).items():
            self._obstacles.setdefault(snapshot_id, f"volume {volume.id} was made from it")
        for snapshot_id, image in (await self.cloud.glance.images_by_snapshot()).items():
            self._obstacles.setdefault(snapshot_id, f"image {image.id} boots from it")

    def plan(self, seen: CopyObservation) -> CopyPlan:
        return plan_copy(self.wish, seen, is_check=self.context.assumes, prunes=self.context.waits)

    def moves_data(self, seen: CopyObservation) -> bool:
        return self.wish.noun == "backup"

    async def apply(self, step: Step, seen: CopyObservation) -> Judge[CopyObservation] | None:
        wish = self.wish
        match step:
            case Take():
                await self._take(step, seen)
            case SettleClaims():
                await self._contest_for(claims_on(wish, seen)[0].origin_id).settle()
            case Update(copy_id, fields):
                await self.tracker.write(self._cinder.update_copy(wish.noun, copy_id, fields))
            case Prune(copies):
                await self._pruner.prune(copies)
            case MakeScratch(volume):
                await self._make_scratch(volume)
            case DeleteScratch(volume_id):
                await self._delete_scratch(volume_id)
            case Delete(copy_id):
                await self.tracker.write_unless_gone(self._cinder.delete_copy(wish.noun, copy_id))
                return lambda seen: judge_deletion(wish.noun, next((c for c in seen.copies if c.id == copy_id), None))
        return None

    def _contest_for(self, volume_id: str) -> Contest[Copy]:
        contest = Contest(self.tracker, CopyName(self._cinder, self._reader, self.wish, volume_id))
        return self._contests.setdefault((volume_id, self.wish.name), contest)

    async def _take(self, step: Take, seen: CopyObservation) -> None:
        wish = self.wish
        if wish.is_incremental and not any(copy.is_good for copy in seen.own_copies):
            self.context.warn(f"Volume {wish.volume} has no backup to build on, so this one is a full backup.")

        async def send(token: str) -> Reply:
            can_commit = wish.noun == "snapshot" or seen.offer.has(Feature.BACKUP_UPDATE)
            claim = {"description": claimed(wish.description, token)} if can_commit else {}
            return await self._cinder.create_copy(wish.noun, step.fields | claim, step.needs)

        try:
            await self._contest_for(self._volume_id).create(send)
        except Failure as refusal:
            if isinstance(refusal, Transient) or step.fields["volume_id"] == self._volume_id:
                raise
            if isinstance(refusal, Missing):  # a rival has finished with the scratch volume
                raise Transient(Code.BUSY, refusal.cause, request_id=refusal.request_id) from None
            await self._delete_scratch(step.fields["volume_id"])
            raise
        self._named = seen.named

    async def _make_scratch(self, wish: VolumeWish) -> None:
        job = VolumeJob(self.context.having(wait=True, timeout=self.tracker.timeout), wish)
        try:
            await self.delegate(job)
        except Failure as failure:
            if job.volume and job.volume.is_in_error:
                await self._delete_scratch(job.volume.id)
            cause = f"on Ceph it is made from a temporary clone of the snapshot, and {failure.cause}"
            raise Failure(failure.code, cause, failure.cure, request_id=failure.request_id) from None
        self._own_scratch_id = job.volume.id if job.volume else None

    async def _delete_scratch(self, volume_id: str) -> None:
        request_id = self.tracker.request_id
        look, delete = partial(self._cinder.volumes.get, volume_id), partial(self._cinder.delete_volume, volume_id)
        try:
            await delete_when_built(self.tracker, "volume", look, delete)
        except Failure as failure:
            self._obstacles[volume_id] = failure.cause
            self.context.warn(
                f"The temporary volume {volume_id} is left for the next backup to delete, as {failure.cause}."
            )
        self.tracker.request_id = request_id

    @property
    def copy(self) -> Copy | None:
        return the_copy(self.wish, self.seen) if self.seen and self.wish.is_present else None

    @property
    def deleted(self) -> list[Copy]:
        return [] if self.wish.is_present or self.before is None else matches(self.wish, self.before)

    @property
    def pruned(self) -> list[Copy]:
        """Only those that a later look no longer showed."""
        if not (self.before and self.seen and self.wish.is_present):
            return []
        tried = self.before.copies if self.context.is_check else self._pruner.tried.values()
        left = {copy.id for copy in self.seen.copies}
        return [copy for copy in tried if copy.id not in left]

    @property
    def not_pruned(self) -> tuple[tuple[Copy, str], ...]:
        if not (self.seen and self.context.waits):
            return ()
        if self.tracker.failure or not self.copy:
            left = (copy for copy in self.seen.copies if copy.id in self._pruner.tried)
            return tuple((copy, self._obstacles.get(copy.id, "its deletion wasn't seen to end")) for copy in left)
        return pruning(self.wish, self.seen, self.copy).held_back

    async def reason(self, failure: Failure) -> str:
        copy_id = self.tracker.ids.get(f"{self.wish.noun}_id")
        copy = next((copy for copy in self.seen.copies if copy.id == copy_id), None) if self.seen else None
        if copy is None:
            return ""
        return one_line(copy.json.get("fail_reason") or "") or await self._cinder.reason_for_failure(copy.id)

    def demand(self) -> dict[Counted, int]:
        """Net of pruning. Whether snapshots count as gigabytes is a setting that Cinder doesn't reveal."""
        if not (self.before and self.outlook and (volume := self.before.named.volume)):
            return {}
        before, after = self.before.copies, self.outlook.copies
        count = len(after) - len(before)
        if self.wish.noun == "snapshot":
            demand = {Counted("snapshots"): count, Counted("snapshots", volume.volume_type): count}
        else:
            size = sum(copy.size or volume.size for copy in after) - sum(copy.size or volume.size for copy in before)
            demand = {Counted("backups"): count, Counted("backup_gigabytes"): size}
        return {counted: amount for counted, amount in demand.items() if amount}

    def removals(self, before: CopyObservation) -> dict[str, bool]:
        staying = {copy.id for copy in self.seen.copies} if self.seen else set()
        return {copy.id: True for copy in before.copies if copy.id not in staying}

    def identity(self, seen: CopyObservation) -> tuple[str, str] | None:
        return (seen.named.volume.id, self.wish.name) if seen.named.volume else None

    def exclusive(self, seen: CopyObservation) -> str | None:
        """A backup occupies its volume."""
        return seen.named.volume.id if seen.named.volume else None

    def view(self, seen: CopyObservation) -> Json:
        series = self.wish.series
        shown = [*matches(self.wish, seen), *(copy for copy in seen.copies if series and copy.series == series)]
        return {copy.name: {"description": copy.description, "metadata": without_origin(copy)} for copy in shown}
