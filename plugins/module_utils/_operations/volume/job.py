# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The reads and writes behind a volume's plan."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ..._cloud.microversions import Feature
from ..._cloud.quota import Counted
from ..._cloud.records import Stored, Volume
from ..._cloud.wire import Json, Reply
from ..._engine.context import TaskContext
from ..._engine.job import Job
from ..._engine.tracker import Judge
from ..._errors import Failure, quoted
from ..._metadata import CINDERS_OWN, CLAIM, PROTECTED, ROUNDED
from ..._option_types import is_id
from ..claim import Contest, SettleClaims
from ..lookup import Named, VolumeFinder, find_volume, resolve
from ..states import MOVING_DATA, judge_deletion
from .demand import demand_of
from .name import VolumeName
from .online_growth import GrowthWatch
from .plan import VolumePlan, plan_volume
from .properties import PROPERTIES
from .rounding import usually_rounded
from .source import is_its_own
from .steps import (
    Create,
    Delete,
    Extend,
    RemoveMetadata,
    Retype,
    SetMetadata,
    SetProperty,
    Step,
    VolumeObservation,
    judge_change,
    judge_creation,
    step_moves_data,
)
from .wish import Source, VolumeWish


class VolumeJob(Job[VolumeObservation, Step]):
    def __init__(self, context: TaskContext, wish: VolumeWish) -> None:
        super().__init__(context, f"{'provide' if wish.is_present else 'delete'} volume {quoted(wish.name)}", wish.name)
        self.wish = wish
        self._cinder = context.cloud.cinder
        self._contest = Contest(self.tracker, VolumeName(self._cinder, wish.name))
        self._source = VolumeFinder(self._cinder)
        self._growth = GrowthWatch(self.tracker, context.cloud.nova)
        self._followed_id: str | None = None
        self._is_restoring = False
        self._has_seen_it_unbuilt = False

    @property
    def volume(self) -> Volume | None:
        return self.seen.volume if self.seen else None

    @property
    def has_made_it(self) -> bool:
        return self.volume is not None and self.volume.id in self._contest.mine

    async def observe(self) -> VolumeObservation:
        wish = self.wish
        named = await self._find()
        volume = named.volume
        seen = VolumeObservation(named, await self._cinder.offer(), is_just_restored=self._is_restoring)
        self._has_seen_it_unbuilt |= volume is None or volume.status == "creating"
        if volume:
            self.tracker.saw(volume.status, volume_id=volume.id)
            self._contest.won.add(volume.id)
            self._contest.warn_of_own(claim.id for claim in named.claims if wish.is_present)
        if not wish.is_present:
            snapshots = await self._cinder.snapshots.where("volume_id", volume.id) if volume else ()
            images = await self.cloud.glance.images_by_snapshot() if snapshots and wish.cascade else {}
            return replace(seen, snapshots=tuple(snapshots), images=images)
        if wish.volume_type and not (volume and volume.volume_type == wish.volume_type):
            seen = replace(seen, volume_type=await self._cinder.find_type(wish.volume_type))
        if volume:
            return await self._with_what_changes_need(seen, volume)
        return seen if named.claims else await self._with_what_creation_needs(seen)

    async def _with_what_changes_need(self, seen: VolumeObservation, volume: Volume) -> VolumeObservation:
        wish = self.wish
        if wish.size and self._has_seen_it_unbuilt:
            # A rival may have asked for more, so only the usual rounding is taken on trust.
            is_rounded = volume.id in self._contest.mine or volume.size == usually_rounded(wish.size)
            seen = replace(seen, rounded_from=wish.size if is_rounded else None)
        if wish.is_protected and not volume.is_protected:
            seen = replace(seen, dies_with=await self._servers_that_would_delete(volume))
        if (new_name := wish.properties.get("name", volume.name)) != volume.name:
            seen = replace(seen, namesakes=tuple(await self._cinder.volumes.named(new_name)))
        if wish.source and not (self.before or self._has_seen_it_unbuilt or is_its_own(volume, wish.source.name_or_id)):
            seen = replace(seen, named_sources=tuple(await self._all_named(wish.source)))
        return seen

    async def _all_named(self, source: Source) -> Sequence[Stored]:
        if source.kind == "image":
            return await self.cloud.glance.matching(source.name_or_id)
        resources = self._cinder.volumes if source.kind == "volume" else self._cinder.copies(source.kind)
        return await resources.matching(source.name_or_id)

    async def _find(self) -> Named:
        if self._followed_id:
            volume = await self._cinder.volumes.get(self._followed_id)
            if not self.wish.is_present:
                return Named(volume)
            # If the storage has put the claim back, the name has to be settled again. A restore may bring an old one.
            if volume and (self._is_restoring or not volume.is_claim):
                return resolve(volume.id, [volume])
            self._followed_id = None
        return await find_volume(self._cinder, self.wish.name)

    async def _servers_that_would_delete(self, volume: Volume) -> tuple[str, ...]:
        holders = {record.server_id for record in await self._cinder.records_of(volume)}
        servers = await asyncio.gather(*map(self.cloud.nova.servers.get, sorted(filter(is_id, holders))))
        return tuple(server.id for server in servers if server and server.volumes.get(volume.id))

    async def _with_what_creation_needs(self, seen: VolumeObservation) -> VolumeObservation:
        wish, source = self.wish, self.wish.source
        if wish.zone or wish.preferred_zone:
            seen = replace(seen, zones=tuple(await self._cinder.zones()))
        if source is None:
            needs_default_type = wish.is_multiattach is not None and not wish.volume_type
            return replace(seen, volume_type=await self._cinder.default_type()) if needs_default_type else seen
        if source.kind == "volume":
            named = await self._source.find(source.name_or_id)
            return replace(seen, source=named.volume, is_source_unsettled=named.unsettled is not None)
        if source.kind == "image":
            return replace(seen, source=await self.cloud.glance.find_image(source.name_or_id))
        return replace(seen, source=await self._cinder.copies(source.kind).find(source.name_or_id))

    def plan(self, seen: VolumeObservation) -> VolumePlan:
        return plan_volume(self.wish, seen, is_check=self.context.assumes)

    async def apply(self, step: Step, seen: VolumeObservation) -> Judge[VolumeObservation] | None:
        match step:
            case Create(fields):
                self._is_restoring = "backup_id" in fields
                self._followed_id = await self._contest.create(partial(self._create, fields))
                return lambda seen: judge_creation(seen.volume)
            case SettleClaims():
                winner = await self._contest.settle()
                self._followed_id = winner if self.wish.is_present else None
                return None
            case Delete():
                return await self._delete(step, seen)
        assert seen.volume
        self._followed_id = seen.volume.id
        if isinstance(step, Extend):
            await self._growth.begin(seen.volume)
        await self.tracker.write_unless_gone(self._change(step, seen.volume))
        if isinstance(step, Extend | Retype):
            before = seen.volume
            return lambda seen: judge_change(step, before, seen.volume)
        return None

    async def _create(self, fields: Json, token: str) -> Reply:
        metadata = fields["metadata"] | {CLAIM: token}
        return await self._cinder.create_volume(fields | {"metadata": metadata}, self.wish.scheduler_hints)

    def moves_data(self, seen: VolumeObservation) -> bool:
        if seen.volume and seen.volume.status in MOVING_DATA:
            return True
        return any(step_moves_data(step) for step in self.plan(seen).steps)

    async def finish(self) -> None:
        if self.context.waits:
            await self._growth.confirm()

    async def _change(
        self, step: SetProperty | SetMetadata | RemoveMetadata | Retype | Extend, volume: Volume
    ) -> Reply:
        cinder = self._cinder
        match step:
            case SetProperty(name, value):
                return await PROPERTIES[name].write(cinder, volume, value)
            case SetMetadata(metadata):
                return await cinder.set_metadata(volume.id, dict(metadata))
            case RemoveMetadata(key):
                return await cinder.remove_metadata(volume, key)
            case Retype(new, may_migrate):
                policy = "on-demand" if may_migrate else "never"
                return await cinder.act_on(volume.id, "os-retype", {"new_type": new.id, "migration_policy": policy})
            case Extend(size):
                needs = [Feature.ONLINE_EXTEND] if volume.attachments else []
                return await cinder.act_on(volume.id, "os-extend", {"new_size": size}, needs)

    async def _delete(self, step: Delete, seen: VolumeObservation) -> Judge[VolumeObservation] | None:
        is_the_volume = seen.volume is not None and seen.volume.id == step.volume_id
        if is_the_volume:  # from here on, a new volume of that name is someone else's
            self._followed_id = step.volume_id
        await self.tracker.write_unless_gone(self._send_delete(step))
        return (lambda seen: judge_deletion("volume", seen.volume)) if is_the_volume else None

    async def _send_delete(self, step: Delete) -> Reply:
        return await self._cinder.delete_volume(step.volume_id, cascade=step.cascade)

    async def reason(self, failure: Failure) -> str:
        volume_id = self.tracker.ids.get("volume_id")
        return await self._cinder.reason_for_failure(volume_id, request_id=self.tracker.request_id) if volume_id else ""

    def demand(self) -> dict[Counted, int]:
        # A claim that may become the volume is already counted, and so is a namesake that is on its way out.
        if not (self.before and self.outlook) or self.before.named.unsettled:
            return {}
        return demand_of(self.before.volume, self.outlook.volume, has_source=self.wish.source is not None)

    def removals(self, before: VolumeObservation) -> dict[str, bool]:
        going = () if self.wish.is_present or not before.volume else (before.volume, *before.snapshots)
        return dict.fromkeys((each.id for each in going), True)

    def identity(self, seen: VolumeObservation) -> str | None:
        return seen.volume.id if seen.volume else None

    def view(self, seen: VolumeObservation) -> Json:
        volume = seen.volume
        if volume is None:
            return {}
        hidden = {PROTECTED, ROUNDED, *CINDERS_OWN}
        return {name: each.read(volume) for name, each in PROPERTIES.items()} | {
            "size": volume.size,
            "volume_type": volume.volume_type,
            "is_multiattach": volume.is_multiattach,
            "is_protected": volume.is_protected,
            "metadata": {key: value for key, value in volume.metadata.items() if key not in hidden},
        }
