# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""From a wish for a snapshot or backup and what is seen, to the steps that fulfil it."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from ..._cloud.cinder import needs_to_update
from ..._cloud.microversions import Feature
from ..._cloud.records import Copy, Volume
from ..._cloud.wire import Json
from ..._engine.context import TIME_TO_MOVE_DATA
from ..._engine.job import FOREVER, Plan
from ..._engine.tracker import Pending
from ..._errors import Code, Failure, quoted
from ..._text import folded
from ..claim import LOST, SettleClaims
from ..lease import heir
from ..lookup import assumed, refuse_an_id_as_name
from ..states import refuse_if_an_image_needs, refuse_if_in_error, until_at_rest, until_it_leaves
from .ceph import danger_to, endangered_by, failures_that_must_wait, is_ceph_proven
from .chain import may_continue_chain
from .origin import origin_record
from .retention import Pruning, expired, good_members, plan_pruning
from .scratch import is_spent, provenance, scratch_wish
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

CopyPlan = Plan[CopyObservation, Step]

_TIME_FOR_AN_UNSEEN_BACKUP = 600


def plan_copy(wish: CopyWish, seen: CopyObservation, *, is_check: bool = False, prunes: bool = True) -> CopyPlan:
    copy, claims = the_copy(wish, seen), claims_on(wish, seen)
    is_being_deleted = any(match.is_being_deleted for match in matches(wish, seen))
    busy = Pending(f"a {wish.noun} of that name to be deleted") if is_being_deleted else None
    if claims and not (copy or busy):
        winner = heir(claims).having(description=wish.description)
        after = _without(seen, [winner], winner) if wish.is_present else _without(seen, claims)
        return Plan(after, (SettleClaims(),), shelf_life=FOREVER)
    if not wish.is_present:
        return _plan_deletion(wish, seen, [*claims, copy]) if copy else Plan(seen, busy=busy)
    sweep = tuple(DeleteScratch(each.id) for each in seen.scratch if _is_due(each, seen, has_the_copy=bool(copy)))
    if sweep and copy and copy.is_in_error:  # the failure is reported afterwards
        return Plan(seen, sweep)
    plan = _plan_update(wish, seen, copy) if copy else _plan_taking(wish, seen, is_check=is_check)
    plan = replace(plan, steps=(*sweep, *plan.steps), busy=plan.busy if copy else busy or plan.busy)
    return _with_pruning(wish, seen, plan) if prunes else plan


def _is_due(scratch: Volume, seen: CopyObservation, *, has_the_copy: bool) -> bool:
    is_spare = has_the_copy and scratch.id == seen.own_scratch_id
    return scratch.id not in seen.obstacles and is_spent(scratch, seen.copies, seen.now, is_spare=is_spare)


def running_member(wish: CopyWish, seen: CopyObservation) -> Copy | None:
    """The backup of an earlier run that a scheduled run waits for, instead of adding one more."""
    if not (wish.noun == "backup" and wish.is_present and wish.is_scheduled) or matches(wish, seen):
        return None
    running = (
        copy
        for copy in seen.own_copies
        if copy.series == wish.series and copy.status == "creating" and copy.name and not copy.name.endswith(LOST)
    )
    # One that is stuck must not end the series.
    return next((copy for copy in running if (seen.now - copy.created_at).total_seconds() < TIME_TO_MOVE_DATA), None)


def pruning(wish: CopyWish, seen: CopyObservation, kept: Copy) -> Pruning:
    candidates = expired(seen.copies, wish.series, wish.retention, seen.now, kept.id) if wish.series else []
    obstacles = {**failures_that_must_wait(seen.copies, seen.now), **seen.obstacles}
    return plan_pruning(seen.copies, candidates, obstacles) if candidates else Pruning()


def _with_pruning(wish: CopyWish, seen: CopyObservation, plan: CopyPlan) -> CopyPlan:
    if plan.busy and seen.is_slow and wish.series and (good := good_members(seen.copies, wish.series)):
        # This run may time out as the last one did, so it does the pruning that the newest good member has earned.
        overdue = pruning(wish, replace(seen, now=good[0].taken_at), good[0]).going
        if overdue:
            return Plan(seen, (Prune(overdue),))
    kept = the_copy(wish, plan.after)
    going = pruning(wish, plan.after, kept).going if kept else ()
    return replace(plan, after=_without(plan.after, going), steps=(*plan.steps, Prune(going))) if going else plan


def _without(seen: CopyObservation, going: Collection[Copy], instead: Copy | None = None) -> CopyObservation:
    ids = {copy.id for copy in going}
    staying = tuple(copy for copy in seen.copies if copy.id not in ids)
    return replace(seen, copies=(*staying, instead) if instead else staying)


def _plan_taking(wish: CopyWish, seen: CopyObservation, *, is_check: bool) -> CopyPlan:
    refuse_an_id_as_name(wish.noun, wish.name)
    volume, source = seen.named.volume, seen.source
    metadata = {key: value for key, value in wish.metadata.items() if value is not None}
    if volume and (wish.noun == "snapshot" or seen.offer.has(Feature.BACKUP_METADATA)):
        metadata |= origin_record(volume, wish.set_id, source)
    given = {"name": wish.name, "description": wish.description, "metadata": metadata, "force": wish.force}
    fields = {key: value for key, value in given.items() if value}
    first: tuple[Step, ...] = ()
    assumption, busy = None, seen.named.unsettled
    if volume is None:
        assumption = None if busy else assumed("volume", wish.volume or "", is_check=is_check)
    elif wish.snapshot and source is None:
        assumption = assumed("snapshot of that volume named", wish.snapshot, is_check=is_check)
    elif source and is_ceph_proven(seen.copies):
        wanted = scratch_wish(volume, source, wish.name)
        scratch = next((each for each in seen.scratch if each.name == wanted.name and not each.is_claim), None)
        fields |= {"volume_id": scratch.id if scratch else "", "metadata": metadata | provenance(source)}
        first = () if scratch else (MakeScratch(wanted),)
        busy = busy or (until_at_rest(scratch) if scratch else _until_it_can_be_copied(wish, source, volume))
    else:
        fields |= {"volume_id": volume.id} | ({"snapshot_id": source.id} if source else {})
        busy = busy or _if_left_backing_up(wish, seen, volume) or _until_it_can_be_copied(wish, source, volume)
        if wish.is_incremental and may_continue_chain(seen.copies, volume, source, wish.full_every):
            fields["incremental"] = True
    needs = (Feature.BACKUP_METADATA,) if "metadata" in fields and wish.noun == "backup" else ()
    seen.offer.pick(needs)
    return Plan(_with_new_copy(seen, fields), (*first, Take(fields, needs)), busy, assumption=assumption)


def _with_new_copy(seen: CopyObservation, fields: Json) -> CopyObservation:
    # The cloud's clock is known only to the second.
    created_at = seen.now.replace(microsecond=999_999).isoformat()
    predicted = {"status": "available", "created_at": created_at, "is_incremental": "incremental" in fields}
    if seen.source:
        predicted["data_timestamp"] = seen.source.json["created_at"]
    return replace(seen, copies=(*seen.copies, Copy(fields | predicted)))


def _if_left_backing_up(wish: CopyWish, seen: CopyObservation, volume: Volume) -> Pending | None:
    """Cinder can leave a volume so when two backups of it begin in the same instant. That isn't worth a day's wait."""
    is_waiting = wish.noun == "backup" and seen.is_slow and volume.status == "backing-up" and not seen.source
    if not is_waiting or any(copy.status == "creating" for copy in seen.own_copies):
        return None
    cause = f"volume {volume.id} stays in state backing-up, although this project has no backup of it under way"
    stuck = Failure(Code.NEEDS_A_PERSON, cause, "ask the cloud's operator to check it and reset its state")
    return Pending("the volume to leave state backing-up", stuck, patience=_TIME_FOR_AN_UNSEEN_BACKUP)


def _until_it_can_be_copied(wish: CopyWish, source: Copy | None, volume: Volume) -> Pending | None:
    if source:
        refuse_if_in_error("snapshot", source)
        return None if source.status == "available" else until_it_leaves("snapshot", source)
    if volume.attachments and volume.status != "detaching" and not wish.force:
        cure = "set `force: true` for a copy as after a power cut, or use the role snapshot, which freezes it first"
        raise Failure(Code.IN_USE, "the volume is attached", cure)
    return until_at_rest(volume)


def _plan_update(wish: CopyWish, seen: CopyObservation, copy: Copy) -> CopyPlan:
    refuse_if_in_error(wish.noun, copy)
    metadata = {key: value for key, value in {**copy.metadata, **wish.metadata}.items() if value is not None}
    description = copy.description if wish.description is None else wish.description
    steps = [Update(copy.id, {"description": description})] if description != copy.description else []
    if metadata != copy.metadata:
        _refuse_twin_keys(copy.metadata)
        _refuse_twin_keys(metadata)
        steps.append(Update(copy.id, {"metadata": metadata}))
    seen.offer.pick(feature for step in steps for feature in needs_to_update(wish.noun, step.fields))
    updated = copy.having(status="available", description=description, metadata=metadata)
    after = replace(seen, copies=tuple(updated if each is copy else each for each in seen.copies))
    return Plan(after, tuple(steps), None if copy.is_good else until_it_leaves(wish.noun, copy))


def _refuse_twin_keys(keys: Collection[str]) -> None:
    """On MySQL, Cinder would write the value of one of them to the other."""
    first_as: dict[str, str] = {}
    for key in keys:
        if (twin := first_as.setdefault(folded(key), key)) != key:
            cause = f"the cloud can't tell the metadata keys {quoted(twin)} and {quoted(key)} apart"
            raise Failure(Code.CANNOT_CHANGE, cause, f"spell it as {quoted(twin)}, or remove that key with null")


def _plan_deletion(wish: CopyWish, seen: CopyObservation, copies: list[Copy]) -> CopyPlan:
    """`copies` are the one that has the name, last, and the claims that lost to it."""
    doomed = [copy for copy in copies if not copy.is_being_deleted]
    for copy in doomed:
        if copy.has_dependents:
            raise Failure(Code.IN_USE, "incremental backups depend on it", "delete those first, from the newest on")
        if (owner := endangered_by(copy, seen.copies)) and owner not in doomed:
            cure = "leave it for as long as you need that backup; pruning then removes both"
            raise Failure(Code.IN_USE, danger_to(owner), cure)
        refuse_if_an_image_needs(copy, seen.images)
        if copy.status != "error":
            refuse_if_in_error(wish.noun, copy)
    waits = (until_it_leaves(wish.noun, copy) for copy in copies if copy.status not in ("available", "error"))
    return Plan(_without(seen, doomed), tuple(Delete(copy.id) for copy in doomed), next(waits, None))
