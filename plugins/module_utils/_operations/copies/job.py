# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The reads and writes behind the plan of a snapshot or backup."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ..._cloud.collection import only
from ..._cloud.records import Copy, is_id
from ..._cloud.refusals import one_line
from ..._cloud.wire import Json
from ..._engine.item import Judge, Pending
from ..._engine.job import Job
from ..._engine.run import Run
from ..._errors import Failure, Passing, quoted
from ..lookup import Named, find_volume
from ..lost_reply import create_once
from ..states import judge_deletion
from .plan import CopyPlan, Delete, Prune, Seen, Step, Take, Update, judge_taking, matches, plan_copy, pruning, the_copy
from .wish import CopyWish


class CopyJob(Job[Seen, Step]):
    def __init__(self, run: Run, wish: CopyWish) -> None:
        of_volume = "" if wish.volume is None else f" of volume {quoted(wish.volume)}"
        goal = f"{'take' if wish.is_present else 'delete'} {wish.noun} {quoted(wish.name)}{of_volume}"
        super().__init__(run, goal, f"{wish.name} of {wish.volume}" if wish.volume else wish.name)
        self.wish = wish
        self._cinder = run.cloud.cinder
        self._copies = self._cinder.copies(wish.noun)
        self._own_id: str | None = None
        self._named: Named | None = None
        self._obstacles: dict[str, str] = {}
        self._pruned: dict[str, Copy] = {}

    async def observe(self) -> Seen:
        wish = self.wish
        named = self._named or await find_volume(self._cinder, wish.volume or "")
        copies = await self._copies_of(named)
        seen = Seen(named, tuple(copies), await self._cinder.offer(), self._cinder.clouds_time, own_id=self._own_id)
        copy = the_copy(wish, seen)
        # Once the copy exists, its volume no longer matters.
        self._named = named if copy else None
        ids = {"volume_id": named.volume.id if named.volume else "", f"{wish.noun}_id": copy.id if copy else ""}
        self.item.saw(copy.status if copy else "absent", **ids)
        if wish.is_present and wish.snapshot and named.volume and not copy:
            snapshots = await self._cinder.snapshots.matching(wish.snapshot)
            of_volume = [snapshot for snapshot in snapshots if snapshot.volume_id == named.volume.id]
            seen = replace(seen, source=only(of_volume, "snapshot", wish.snapshot))
        if wish.noun == "snapshot" and self._would_prune(seen):
            for snapshot_id, volume in (await self._cinder.volumes_by_source_snapshot()).items():
                self._obstacles.setdefault(snapshot_id, f"volume {volume.id} was made from it")
        return replace(seen, obstacles=dict(self._obstacles))

    async def _copies_of(self, named: Named) -> Sequence[Copy]:
        wish = self.wish
        if wish.volume is None:
            return await self._copies.matching(wish.name)
        # Backups outlive their volume, which can then still be named by its id.
        volume_id = named.volume.id if named.volume else wish.volume.lower()
        return await self._copies.where("volume_id", volume_id) if is_id(volume_id) else ()

    def _would_prune(self, seen: Seen) -> bool:
        with suppress(Failure):  # the engine raises it, once it has kept what was seen
            return any(isinstance(step, Prune) for step in self.plan(seen).steps)
        return False

    def plan(self, seen: Seen) -> CopyPlan:
        return plan_copy(self.wish, seen, is_check=self.run.is_check, prunes=self.run.waits)

    async def apply(self, step: Step, seen: Seen) -> Judge[Seen] | None:
        wish = self.wish
        match step:
            case Take(fields, needs):
                if wish.is_incremental and "incremental" not in fields:
                    self.run.warn(f"Volume {wish.volume} has no backup to build on, so this one is a full backup.")
                create = self._cinder.create_copy(wish.noun, fields, needs)
                self._own_id = await create_once(self.item, create, wish.noun, self._matches)
                self._named = seen.named
                return lambda seen: judge_taking(wish, seen)
            case Update(fields, needs):
                copy_id = self.item.ids[f"{wish.noun}_id"]
                await self.item.write(self._cinder.update_copy(wish.noun, copy_id, fields, needs))
                return None
            case Prune(copies):
                # A parent's turn comes in a later round, when its incremental backups are gone.
                await self._prune(
                    [copy for copy in copies if not copy.has_dependents][: self.run.options["concurrency"]]
                )
                return None
            case Delete(copy_id):
                await self._delete(copy_id)
                return lambda seen: judge_deletion(wish.noun, next((c for c in seen.copies if c.id == copy_id), None))

    async def _matches(self) -> list[Copy]:
        return matches(self.wish, await self.observe())

    async def _delete(self, copy_id: str) -> None:
        await self.item.write_unless_gone(self._cinder.delete_copy(self.wish.noun, copy_id))

    async def _prune(self, copies: list[Copy]) -> None:
        """The new copy is safe by now, so one that won't go is reported rather than fatal."""
        for copy in copies:
            self._pruned[copy.id] = copy
            try:
                await self._delete(copy.id)
            except Passing:
                raise
            except Failure as refusal:
                self._obstacles[copy.id] = refusal.cause

        async def left() -> list[Copy]:
            ids = {copy.id for copy in copies}
            return [copy for copy in await self._copies.where("volume_id", copies[0].volume_id) if copy.id in ids]

        going = Pending(f"old {self.wish.noun}s to be deleted")
        for copy in await self.item.wait(
            left, lambda found: going if any(c.status == "deleting" for c in found) else None
        ):
            self._obstacles.setdefault(copy.id, f"Cinder accepted its deletion, but left it {copy.status}")

    @property
    def copy(self) -> Copy | None:
        return the_copy(self.wish, self.seen) if self.seen and self.wish.is_present else None

    @property
    def pruned(self) -> list[Copy]:
        if not (self.before and self.seen and self.wish.is_present):
            return []
        tried = self.before.copies if self.run.is_check else self._pruned.values()
        left = {copy.id for copy in self.seen.copies if copy.status != "deleting"}
        return [copy for copy in tried if copy.id not in left and copy.status != "deleting"]

    @property
    def not_pruned(self) -> tuple[tuple[Copy, str], ...]:
        copy = None if self.item.failure or not self.run.waits else self.copy
        return pruning(self.wish, self.seen, copy).held_back if self.seen and copy else ()

    async def reason(self, failure: Failure) -> str:
        copy_id = self.item.ids.get(f"{self.wish.noun}_id")
        copy = next((copy for copy in self.seen.copies if copy.id == copy_id), None) if self.seen else None
        if copy is None:
            return ""
        return one_line(copy.json.get("fail_reason") or "") or await self._cinder.reason_for_failure(copy.id)

    def identity(self, seen: Seen) -> tuple[str, str] | None:
        return (seen.named.volume.id, self.wish.name) if seen.named.volume else None

    def exclusive(self, seen: Seen) -> str | None:
        """A backup occupies its volume."""
        return seen.named.volume.id if seen.named.volume else None

    def view(self, seen: Seen) -> Json:
        series = self.wish.series
        shown = [*matches(self.wish, seen), *(copy for copy in seen.copies if series and copy.series == series)]
        return {copy.name: {"description": copy.description, "metadata": copy.metadata} for copy in shown}
