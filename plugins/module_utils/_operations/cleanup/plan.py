# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""What cleanup does about one orphan, given the survey's verdict and a later look at the volume."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from ..._cloud.records import AttachmentRecord, Copy, Volume
from ..._engine.job import FOREVER, Plan
from ..._engine.tracker import Pending
from ..._metadata import MARK
from .classify import Verdict
from .last_backup import is_unfinished
from .mark import mark_for
from .offspring import Offspring


@dataclass(frozen=True)
class Sweep:
    now: datetime
    grace: timedelta = timedelta(days=7)
    backup_first: bool = False

    def grace_for(self, verdict: Verdict) -> timedelta:
        return max(self.grace, verdict.least_grace)


@dataclass(frozen=True)
class OrphanObservation:
    volume: Volume | None
    offspring: Offspring = field(default_factory=Offspring)
    records: tuple[AttachmentRecord, ...] = ()
    """The stale ones that are left."""
    backup: Copy | None = None
    """Cleanup's own, from this run or from one that was cut short."""


@dataclass(frozen=True)
class Step:
    verb: str
    """`mark`, `repair`, `back up` or `delete`."""
    subject: str

    def __str__(self) -> str:
        return f"{self.verb} it"


def fate(verdict: Verdict, sweep: Sweep) -> str:
    """`marked`, `deleted` or `repaired`, or else the reason why it is kept."""
    if verdict.reason:
        return verdict.reason
    if verdict.kind == "stuck":
        return "Cleanup resets no state."
    if verdict.kind == "stale_attachment":
        return "repaired"
    if _needs_backup(verdict, sweep) and verdict.volume.status != "available":
        return f"In state {verdict.volume.status} it can't be backed up first."
    if not sweep.grace_for(verdict) or (verdict.delete_after and verdict.delete_after <= sweep.now):
        return "deleted"
    return "It is marked, and its day hasn't come." if verdict.delete_after else "marked"


def plan_orphan(verdict: Verdict, sweep: Sweep, seen: OrphanObservation) -> Plan[OrphanObservation, Step]:
    volume, its_fate = seen.volume, fate(verdict, sweep)
    if volume is None:
        return Plan(seen)
    if its_fate == "repaired":
        return Plan(replace(seen, records=()), tuple(Step("repair", record.id) for record in seen.records))
    if its_fate == "marked":
        # The mark names the state that was judged, so it is void if the volume has been used since.
        mark = mark_for(verdict.volume, verdict.kind or "", sweep.now + sweep.grace_for(verdict), verdict.copied_at)
        is_done = volume.metadata.get(MARK) != verdict.volume.metadata.get(MARK)
        return Plan(seen, () if is_done else (Step("mark", mark),), shelf_life=FOREVER)
    if volume.status == "deleting":
        return Plan(seen, busy=Pending("the volume to be deleted"))
    is_backing_up = seen.backup is not None and is_unfinished(seen.backup)
    if its_fate != "deleted" or (has_changed(verdict, seen) and not is_backing_up):
        return Plan(seen)
    is_backed_up = seen.backup is not None and seen.backup.status == "available"
    steps = [Step("delete", volume.id)]
    if is_backing_up or (_needs_backup(verdict, sweep) and not is_backed_up):
        steps.insert(0, Step("back up", volume.id))
    return Plan(OrphanObservation(None), tuple(steps), shelf_life=0)


def has_changed(verdict: Verdict, seen: OrphanObservation) -> bool:
    """Any sign of life since the survey saves the volume."""
    then, now = verdict.volume, seen.volume
    if now is None:
        return False
    # Cinder frees a volume just before it updates the backup.
    last_allowed = seen.backup.updated_at if seen.backup else then.updated_at
    return (
        now.updated_at > last_allowed
        or seen.offspring != Offspring(verdict.snapshot_ids)
        or _traits(now, then) != _traits(then, then)
    )


def _traits(volume: Volume, surveyed: Volume) -> tuple[object, ...]:
    # A mark that another cleanup added is no sign of life, while one that was cleared is.
    metadata = {key: value for key, value in volume.metadata.items() if key != MARK or MARK in surveyed.metadata}
    return volume.status, volume.name, volume.project_id, volume.group_id, volume.attachments, metadata


def _needs_backup(verdict: Verdict, sweep: Sweep) -> bool:
    """A volume whose creation failed has nothing to save."""
    return sweep.backup_first and not verdict.has_never_existed
