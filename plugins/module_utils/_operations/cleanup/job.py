# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The reads and writes behind one orphan's plan."""

from __future__ import annotations

from dataclasses import replace

from ..._cloud.records import Copy
from ..._cloud.wire import Json
from ..._engine.context import TaskContext
from ..._engine.job import Job, Plan
from ..._engine.tracker import Judge
from ..._errors import Failure, quoted
from ..._metadata import MARK
from ..copies.job import CopyJob
from ..copies.wish import CopyWish
from ..states import judge_deletion
from .classify import Verdict
from .last_backup import description_for, is_unfinished, name_for
from .offspring import Offspring, OffspringWatch
from .plan import OrphanObservation, Step, Sweep, fate, plan_orphan

_VERBS = {"marked": "mark", "deleted": "delete", "repaired": "repair"}


class OrphanJob(Job[OrphanObservation, Step]):
    def __init__(self, context: TaskContext, verdict: Verdict, sweep: Sweep, watch: OffspringWatch) -> None:
        volume = verdict.volume
        self.fate = fate(verdict, sweep)
        super().__init__(context, f"{_VERBS[self.fate]} volume {quoted(volume.name)} ({volume.id})", volume.id)
        self.verdict = verdict
        self.backup = verdict.backup
        self.has_sent_delete = False
        self._sweep = sweep
        self._watch = watch
        self._cinder = context.cloud.cinder
        self._records = verdict.stale_records

    async def observe(self) -> OrphanObservation:
        surveyed = self.verdict.volume
        seen = OrphanObservation(surveyed, Offspring(self.verdict.snapshot_ids), self._records, self.backup)
        if self.before is not None and self.fate == "deleted":
            seen = await self._look_closely(seen)
        elif self.before is not None:
            seen = replace(seen, volume=await self._cinder.volumes.get(surveyed.id))
        self.tracker.saw(seen.volume.status if seen.volume else "absent", volume_id=surveyed.id)
        return seen

    async def _look_closely(self, seen: OrphanObservation) -> OrphanObservation:
        volume_id = self.verdict.volume.id
        if self.has_sent_delete:
            volume = await self._cinder.volumes.get(volume_id)
            if volume is None or volume.status == "deleting":
                return replace(seen, volume=volume)
        offspring = await self._watch.offspring_of(volume_id)
        if self.backup:
            current = await self._cinder.backups.get(self.backup.id)
            # A later edit moves a backup's time, which must keep telling when it ended.
            if current is None or current.status != self.backup.status:
                self.backup = current
        # The volume last and by itself, so that as little as can be lies between this read and the delete.
        return OrphanObservation(await self._cinder.volumes.get_alone(volume_id), offspring, seen.records, self.backup)

    def plan(self, seen: OrphanObservation) -> Plan[OrphanObservation, Step]:
        return plan_orphan(self.verdict, self._sweep, seen)

    def moves_data(self, seen: OrphanObservation) -> bool:
        return any(step.verb == "back up" for step in self.plan(seen).steps)

    async def apply(self, step: Step, seen: OrphanObservation) -> Judge[OrphanObservation] | None:
        assert seen.volume
        if step.verb == "back up":
            self.backup = await self._back_up()
            return None
        if step.verb == "mark":
            await self.tracker.write_unless_gone(self._cinder.set_metadata(seen.volume.id, {MARK: step.subject}))
            return None
        if step.verb == "repair":
            await self.tracker.write_unless_gone(self._cinder.remove_record(self._records[0]))
            self._records = self._records[1:]
            return None
        self.has_sent_delete = True
        cascade = bool(seen.offspring.snapshot_ids)
        await self.tracker.write_unless_gone(self._cinder.delete_volume(seen.volume.id, cascade=cascade))
        return lambda seen: judge_deletion("volume", seen.volume)

    async def _back_up(self) -> Copy | None:
        volume = self.verdict.volume
        begun = self.backup if self.backup and is_unfinished(self.backup) else None
        name = begun.name if begun else name_for(volume, self._sweep.now)
        wish = CopyWish("backup", name, volume.id, description=description_for(volume))
        job = CopyJob(self.context.having(wait=True), wish)
        await self.delegate(job)
        if job.copy and begun and begun.status == "available":  # settling its name has moved its time
            return job.copy.having(updated_at=begun.json["updated_at"])
        return job.copy

    async def reason(self, failure: Failure) -> str:
        return await self._cinder.reason_for_failure(self.verdict.volume.id, request_id=self.tracker.request_id)

    def view(self, seen: OrphanObservation) -> Json:
        """Cleanup's diff is a list of what goes, made from the result's entries."""
        return {}
