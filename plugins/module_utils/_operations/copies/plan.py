# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""From a wish for a snapshot or backup and what is seen, to the steps that fulfil it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime

from ..._cloud.microversions import Feature, Offer
from ..._cloud.records import Copy, Volume
from ..._cloud.wire import Json
from ..._engine.item import Pending
from ..._engine.job import Plan
from ..._errors import Code, Failure
from ..lookup import Named, assumed
from ..lost_reply import older_twin, one_of
from ..states import refuse_if_in_error, until_at_rest, until_it_leaves
from .retention import Pruning, expired, newest_first, plan_pruning
from .wish import CopyWish


@dataclass(frozen=True)
class Seen:
    named: Named
    copies: tuple[Copy, ...]
    """All of the volume's."""
    offer: Offer
    now: datetime
    source: Copy | None = None
    """The snapshot to back up."""
    own_id: str | None = None
    """Of the copy that this run made."""
    obstacles: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Take:
    fields: Json = field(compare=False)
    needs: tuple[Feature, ...] = ()

    def __str__(self) -> str:
        return "take it"


@dataclass(frozen=True)
class Update:
    fields: Json
    needs: tuple[Feature, ...] = ()

    def __str__(self) -> str:
        return f"set its {' and '.join(self.fields)}"


@dataclass(frozen=True)
class Delete:
    copy_id: str

    def __str__(self) -> str:
        return f"delete {self.copy_id}"


@dataclass(frozen=True)
class Prune:
    copies: tuple[Copy, ...]

    def __str__(self) -> str:
        return "prune its series"


Step = Take | Update | Delete | Prune
CopyPlan = Plan[Seen, Step]


def matches(wish: CopyWish, seen: Seen) -> list[Copy]:
    by_id = [copy for copy in seen.copies if copy.id == wish.name.lower()]
    return by_id or [copy for copy in seen.copies if copy.name == wish.name]


def the_copy(wish: CopyWish, seen: Seen) -> Copy | None:
    staying = [copy for copy in matches(wish, seen) if copy.status != "deleting"]
    is_race = len(staying) > 1 and any(copy.status == "creating" for copy in staying)
    return one_of(staying, wish.noun, wish.name, own_id=seen.own_id, is_race=is_race)


def pruning(wish: CopyWish, seen: Seen, kept: Copy) -> Pruning:
    candidates = expired(seen.copies, wish.series, wish.retention, seen.now, kept.id) if wish.series else []
    return plan_pruning(seen.copies, candidates, seen.obstacles) if candidates else Pruning()


def plan_copy(wish: CopyWish, seen: Seen, *, is_check: bool = False, prunes: bool = True) -> CopyPlan:
    copy = the_copy(wish, seen)
    is_being_deleted = any(match.status == "deleting" for match in matches(wish, seen))
    busy = Pending(f"a {wish.noun} of that name to be deleted") if is_being_deleted else None
    if not wish.is_present:
        return _plan_deletion(wish, seen, copy) if copy else Plan(seen, busy=busy)
    if copy is None:
        plan = _plan_taking(wish, seen, is_check=is_check)
        plan = replace(plan, busy=busy or plan.busy)
    elif older_twin(seen.own_id, [each for each in matches(wish, seen) if each.status in ("creating", "available")]):
        return _plan_deletion(wish, seen, copy)
    else:
        refuse_if_in_error(wish.noun, copy)
        plan = _plan_update(wish, seen, copy)
    kept = the_copy(wish, plan.after)
    going = pruning(wish, plan.after, kept).going if kept and prunes else ()
    gone = {each.id for each in going}
    after = replace(plan.after, copies=tuple(each for each in plan.after.copies if each.id not in gone))
    return replace(plan, after=after, steps=(*plan.steps, Prune(going)) if going else plan.steps)


def judge_taking(wish: CopyWish, seen: Seen) -> Pending | None:
    copy = the_copy(wish, seen)
    return until_it_leaves(wish.noun, copy) if copy and copy.status == "creating" else None


def _plan_taking(wish: CopyWish, seen: Seen, *, is_check: bool) -> CopyPlan:
    volume = seen.named.volume
    metadata = {key: value for key, value in wish.metadata.items() if value is not None}
    needs = (Feature.BACKUP_METADATA,) if metadata and wish.noun == "backup" else ()
    seen.offer.pick(needs)
    given = {"name": wish.name, "description": wish.description, "metadata": metadata, "force": wish.force}
    fields = {key: value for key, value in given.items() if value}
    assumption, busy = None, seen.named.unsettled
    if volume is None:
        assumption = None if busy else assumed("volume", wish.volume or "", is_check=is_check)
    elif wish.snapshot and seen.source is None:
        assumption = assumed("snapshot of that volume named", wish.snapshot, is_check=is_check)
    else:
        fields |= {"volume_id": volume.id} | ({"snapshot_id": seen.source.id} if seen.source else {})
        busy = busy or _until_it_can_be_copied(wish, seen, volume)
    if wish.is_incremental and any(copy.status == "available" for copy in seen.copies):
        fields["incremental"] = True
    return Plan(_with_new_copy(seen, fields), (Take(fields, needs),), busy, assumption=assumption)


def _with_new_copy(seen: Seen, fields: Json) -> Seen:
    is_incremental = "incremental" in fields
    # The cloud's clock is known only to the second.
    created_at = seen.now.replace(microsecond=999_999).isoformat()
    new = Copy(fields | {"status": "available", "created_at": created_at, "is_incremental": is_incremental})
    good = newest_first(copy for copy in seen.copies if copy.status == "available")
    parent = good[0] if good and is_incremental else None
    others = (copy.having(has_dependent_backups=True) if copy is parent else copy for copy in seen.copies)
    return replace(seen, copies=(*others, new))


def _until_it_can_be_copied(wish: CopyWish, seen: Seen, volume: Volume) -> Pending | None:
    if seen.source:
        refuse_if_in_error("snapshot", seen.source)
        return None if seen.source.status == "available" else until_it_leaves("snapshot", seen.source)
    if volume.attachments and volume.status != "detaching" and not wish.force:
        cure = "set `force: true` for a copy as after a power cut, or use the role snapshot, which freezes it first"
        raise Failure(Code.IN_USE, "the volume is attached", cure)
    return until_at_rest(volume)


def _plan_update(wish: CopyWish, seen: Seen, copy: Copy) -> CopyPlan:
    metadata = {key: value for key, value in {**copy.metadata, **wish.metadata}.items() if value is not None}
    steps = []
    if wish.description is not None and wish.description != copy.description:
        steps.append(Update({"description": wish.description}, (Feature.BACKUP_UPDATE,) * (wish.noun == "backup")))
    if metadata != copy.metadata:
        steps.append(Update({"metadata": metadata}, (Feature.BACKUP_METADATA,) * (wish.noun == "backup")))
    seen.offer.pick(feature for step in steps for feature in step.needs)
    updated = copy.having(status="available", description=wish.description or copy.description, metadata=metadata)
    after = replace(seen, copies=tuple(updated if each is copy else each for each in seen.copies))
    is_ready = copy.status in ("available", "restoring", "backing-up")
    return Plan(after, tuple(steps), None if is_ready else until_it_leaves(wish.noun, copy))


def _plan_deletion(wish: CopyWish, seen: Seen, copy: Copy) -> CopyPlan:
    if copy.has_dependents:
        raise Failure(Code.IN_USE, "incremental backups depend on it", "delete those first, from the newest on")
    if copy.status != "error":
        refuse_if_in_error(wish.noun, copy)
    after = replace(seen, copies=tuple(each for each in seen.copies if each is not copy))
    busy = None if copy.status in ("available", "error") else until_it_leaves(wish.noun, copy)
    return Plan(after, (Delete(copy.id),), busy)
