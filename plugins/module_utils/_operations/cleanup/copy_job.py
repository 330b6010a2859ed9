# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Marking and deleting the stray snapshots or backups of one volume."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ..._cloud.records import Copy
from ..._cloud.resources import reach
from ..._cloud.wire import Json
from ..._engine.context import TaskContext
from ..._engine.job import Job, Plan
from ..._metadata import MARK
from ..copies.pruner import Pruner
from ..copies.retention import plan_pruning
from ..copies.steps import Prune, Update
from .mark import copy_mark_for
from .plan import Sweep
from .stray_copies import CopyVerdict


def copy_fate(verdict: CopyVerdict, sweep: Sweep) -> str:
    """`marked`, `deleted`, or the reason why it is kept."""
    if verdict.reason:
        return verdict.reason
    if not sweep.grace or (verdict.delete_after and verdict.delete_after <= sweep.now):
        return "deleted"
    return "It is marked, and its day hasn't come." if verdict.delete_after else "marked"


@dataclass(frozen=True)
class Siblings:
    copies: tuple[Copy, ...]
    obstacles: dict[str, str] = field(default_factory=dict)


class StrayCopiesJob(Job[Siblings, Prune | Update]):
    """One job for all of a volume's, since its backups can be deleted only in one order."""

    def __init__(self, context: TaskContext, verdicts: Sequence[CopyVerdict], sweep: Sweep) -> None:
        first = verdicts[0].copy
        self._noun, self._volume_id, self._sweep = first.noun, first.volume_id, sweep
        super().__init__(context, f"clean up the {first.noun}s of volume {first.volume_id}", first.volume_id)
        self._verdicts = {verdict.copy.id: verdict for verdict in verdicts}
        self._pruner = Pruner(self.tracker, self._noun, self._read)

    async def _read(self) -> list[Copy]:
        query = {"volume_id": self._volume_id, **reach(all_projects=self.context.options["all_projects"])}
        found = await self.cloud.cinder.copies(self._noun).every(**query)
        return [each for each in found if each.volume_id == self._volume_id]

    async def observe(self) -> Siblings:
        copies, obstacles = await self._read(), dict(self._pruner.obstacles)
        for copy in (copy for copy in copies if copy.id in self._verdicts and copy.id not in self._pruner.tried):
            surveyed = self._verdicts[copy.id]
            if _essence(copy) != _essence(surveyed.copy):
                obstacles[copy.id] = "it changed after the listing"
            elif surveyed.kind == "orphaned_backup" and await self.cloud.cinder.volumes.get(copy.origin_id):
                obstacles[copy.id] = "its volume exists"
            elif self._noun == "snapshot" and copy.id in await self.cloud.glance.images_by_snapshot():
                obstacles[copy.id] = "an image boots from it"
        return Siblings(tuple(copies), obstacles)

    def plan(self, seen: Siblings) -> Plan[Siblings, Prune | Update]:
        fates = {key: copy_fate(each, self._sweep) for key, each in self._verdicts.items() if key not in seen.obstacles}
        going = plan_pruning(seen.copies, [each for each in seen.copies if fates.get(each.id) == "deleted"], {}).going
        steps: list[Prune | Update] = [Prune(going)] if going else []
        for copy in (copy for copy in seen.copies if fates.get(copy.id) == "marked"):
            mark = copy_mark_for(copy, self._verdicts[copy.id].kind, self._sweep.now + self._sweep.grace)
            if copy.metadata.get(MARK) != mark:
                steps.append(Update(copy.id, {"metadata": copy.metadata | {MARK: mark}}))
        return Plan(Siblings(tuple(each for each in seen.copies if each not in going), seen.obstacles), tuple(steps))

    async def apply(self, step: Prune | Update, seen: Siblings) -> None:
        if isinstance(step, Prune):
            await self._pruner.prune(step.copies)
        else:
            await self.tracker.write_unless_gone(self.cloud.cinder.update_copy(self._noun, step.copy_id, step.fields))

    def moves_data(self, seen: Siblings) -> bool:
        return self._noun == "backup"

    def view(self, seen: Siblings) -> Json:
        """Cleanup's diff is a list of what goes, made from the result's entries."""
        return {}

    def outcome(self, verdict: CopyVerdict) -> str:
        """As `copy_fate`, but for what came of it."""
        copy_id, fate = verdict.copy.id, copy_fate(verdict, self._sweep)
        if self.seen and fate == "deleted" and all(copy.id != copy_id for copy in self.seen.copies):
            return fate
        if self.tracker.failure or self.seen is None or self.has_work:
            return f"Cleanup failed: {self.tracker.failure.cause}." if self.tracker.failure else "It wasn't tried."
        if obstacle := self.seen.obstacles.get(copy_id):
            return f"It must stay, as {obstacle}."
        return "It must stay, as another backup depends on it." if fate == "deleted" else fate


def jobs_by_copy(context: TaskContext, verdicts: Iterable[CopyVerdict], sweep: Sweep) -> dict[str, StrayCopiesJob]:
    groups: dict[tuple[str, str], list[CopyVerdict]] = defaultdict(list)
    for verdict in (verdict for verdict in verdicts if copy_fate(verdict, sweep) in ("deleted", "marked")):
        groups[verdict.copy.noun, verdict.copy.volume_id].append(verdict)
    jobs = {key: StrayCopiesJob(context, group, sweep) for key, group in groups.items()}
    return {verdict.copy.id: jobs[key] for key, group in groups.items() for verdict in group}


def _essence(copy: Copy) -> tuple[str, bool, str | None]:
    """What its verdict rests on."""
    return copy.status, copy.is_claim, copy.series
