# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The reads and writes behind an attachment's plan."""

from __future__ import annotations

import asyncio
import re
from dataclasses import replace
from datetime import datetime
from functools import partial

from ..._clock import now
from ..._cloud.api import path_of
from ..._cloud.microversions import Feature
from ..._cloud.preview import attachment_key
from ..._cloud.records import Server, Volume
from ..._cloud.wire import Json
from ..._engine.context import TaskContext
from ..._engine.job import FOREVER, Job
from ..._engine.tracker import Judge
from ..._errors import Code, Failure, Missing, Transient, quoted
from ..._option_types import is_id
from ..lookup import Named, VolumeFinder
from .holders import is_contested, observe_holds
from .plan import AttachmentPlan, plan_attachment
from .root import may_be_root
from .steps import (
    IN_TRANSIT,
    Attach,
    AttachmentObservation,
    AttachmentWish,
    Detach,
    RemoveKey,
    RemoveRecord,
    SetDeleteFlag,
    Step,
    StopServer,
    judge_attach,
    judge_detach,
    judge_stop,
)

# While a volume's status says that a request is being worked on, Nova is asked only this often.
_TRUSTED_TRANSIT = 5.0
# And for this long after the request, only about the server and not about its action.
_TRUSTED_ACTION = 10.0


class AttachmentJob(Job[AttachmentObservation, Step]):
    def __init__(
        self,
        context: TaskContext,
        wish: AttachmentWish,
        *,
        expected: Volume | None = None,
        found: tuple[Server, Named] | None = None,
    ) -> None:
        """`expected` stands in for a volume that the same task has yet to create. `found` saves the first look."""
        verb, preposition = ("attach", "to") if wish.is_present else ("detach", "from")
        goal = f"{verb} volume {quoted(wish.volume)} {preposition} server {quoted(wish.server)}"
        super().__init__(context, goal, f"{wish.volume} on {wish.server}")
        self.wish = wish
        self._expected = expected if expected and not expected.id else None
        self._found = found
        self._is_first_look_borrowed = found is not None
        self._nova, self._cinder = context.cloud.nova, context.cloud.cinder
        self._volume = VolumeFinder(self._cinder)
        self._server_id = self._volume_id = ""
        """Once found, they are followed by id."""
        self._request_id: str | None = None
        self._named_by_nova: str | None = None
        self._sent_at = self._asked_nova_at = 0.0
        self._sent_on_clouds_clock: datetime | None = None

    async def observe(self) -> AttachmentObservation:
        began = now()
        server, named = self._found or await self._read_both()
        self._found = None
        if named == Named():
            named = Named(self._expected)
        seen = AttachmentObservation(server, named, await self._nova.offer())
        volume = named.volume
        self._server_id = server.id if server else self._server_id
        self._volume_id = volume.id if volume else self._volume_id
        self.tracker.saw(_state(seen), server_id=self._server_id, volume_id=self._volume_id)
        if volume is None:
            return seen
        if server and self._request_id and self._asked_nova_at >= began and self._needs_the_action(seen, volume):
            seen = replace(seen, action=await self._nova.action(server.id, self._request_id))
        if self._named_by_nova:
            seen = replace(seen, named_by_nova=await self._nova.servers.get(self._named_by_nova))
        if self._needs_the_holders(seen, volume):
            seen = replace(seen, holds=await observe_holds(self.cloud, volume, by_server=self._detached_from(server)))
        if (
            server
            and seen.nova_lists
            and not (self.wish.is_present or self._request_id)
            and may_be_root(server, volume)
        ):
            seen = replace(seen, devices=await self._devices_of(server))
        if server and seen.nova_lists and not (seen.is_attached or self._request_id or volume.status in IN_TRANSIT):
            seen = replace(seen, is_migrating=await self._is_swapping_a_volume(server))
        if server and seen.is_attached and self.wish.tag and self.wish.is_present:
            seen = await self._with_tag(seen, server, volume)
        return seen

    async def _read_both(self) -> tuple[Server | None, Named]:
        finding_volume = self._volume.find(self._volume_id or self.wish.volume)
        server = self.seen.server if self.seen else None
        if not (server and self._request_id and now() - max(self._sent_at, self._asked_nova_at) < _TRUSTED_TRANSIT):
            return await asyncio.gather(self._find_server(), finding_volume)
        named = await finding_volume
        volume = named.volume
        if volume and volume.status in IN_TRANSIT and (server.id in volume.attachments) != self.wish.is_present:
            # Nova has just accepted the request, so it lists the volume, and its dear reply would say no more.
            return server.with_volumes({volume.id: bool(self.wish.delete_on_termination)} | server.volumes), named
        return await self._find_server(), named

    async def _find_server(self) -> Server | None:
        self._asked_nova_at = now()
        if self._server_id:
            return await self._nova.servers.get(self._server_id)
        return await self._nova.servers.find(self.wish.server) if self.wish.server else None

    def _needs_the_action(self, seen: AttachmentObservation, volume: Volume) -> bool:
        is_done = seen.is_attached if self.wish.is_present else not (seen.nova_lists or seen.cinder_lists)
        seems_under_way = seen.nova_lists and volume.status in IN_TRANSIT and now() - self._sent_at < _TRUSTED_ACTION
        return not (is_done or seems_under_way)

    def _needs_the_holders(self, seen: AttachmentObservation, volume: Volume) -> bool:
        if seen.nova_lists:
            return False
        if self.wish.is_present:
            return seen.cinder_lists or (is_contested(volume) and not self._request_id)
        # A failed live migration leaves a second record, which outlasts the detach. On a shared volume, the other
        # servers' attachments hide it from the status.
        is_anothers = volume.status == "in-use" and bool(volume.attachments) and not volume.is_multiattach
        is_accounted_for = volume.status == "available" or is_anothers
        return seen.cinder_lists or seen.server is None or not is_accounted_for

    def _detached_from(self, server: Server | None) -> str | None:
        if self.wish.is_present:
            return None
        if server:
            return server.id
        return self.wish.server.lower() if is_id(self.wish.server) else None

    async def _is_swapping_a_volume(self, server: Server) -> bool:
        """This is all that a member sees of a migration's end. Nova lists the newest action first."""
        swap = next((each for each in await self._nova.actions(server.id) if each.name == "swap_volume"), None)
        action = await self._nova.action(server.id, swap.id) if swap else None
        return bool(action and action.json.get("events") and not action.has_ended)

    async def _devices_of(self, server: Server) -> dict[str, str]:
        rows = await self._nova.show(path_of("servers", server.id, "os-volume_attachments"), None)
        return {row["volumeId"]: row.get("device") or "" for row in (rows or {}).get("volumeAttachments", ())}

    async def _with_tag(self, seen: AttachmentObservation, server: Server, volume: Volume) -> AttachmentObservation:
        if self._request_id:
            return replace(seen, tag=self.wish.tag, is_tag_known=True)
        if not seen.offer.has(Feature.SHOW_ATTACH_TAG):
            return seen
        found = await self._nova.attachment(server.id, volume.id)
        return replace(seen, tag=found.get("tag"), is_tag_known=True) if found else seen

    def plan(self, seen: AttachmentObservation) -> AttachmentPlan:
        plan = plan_attachment(self.wish, seen, is_check=self.context.assumes)
        is_of_unknown_age = self._is_first_look_borrowed and seen is self.before
        return replace(plan, shelf_life=0) if is_of_unknown_age and plan.shelf_life < FOREVER else plan

    async def apply(self, step: Step, seen: AttachmentObservation) -> Judge[AttachmentObservation] | None:
        assert seen.volume
        server_id, volume = self._server_id, seen.volume
        self._request_id = None
        match step:
            case RemoveKey(key):
                await self.tracker.write_unless_gone(self._cinder.remove_metadata(volume, key))
            case RemoveRecord(record):
                await self.tracker.write_unless_gone(self._cinder.remove_record(record))
            case SetDeleteFlag(value):
                await self.tracker.write(self._nova.set_delete_flag(server_id, volume.id, value))
            case StopServer():
                await self.tracker.write(self._nova.stop(server_id))
                return judge_stop
            case Attach(needs):
                await self._attach(server_id, volume, needs)
                return judge_attach
            case Detach(copies):
                await self._detach(server_id, volume)
                return partial(judge_detach, copies=copies)
        return None

    async def _attach(self, server_id: str, volume: Volume, needs: tuple[Feature, ...]) -> None:
        wish = self.wish
        given = {"device": wish.device, "tag": wish.tag, "delete_on_termination": wish.delete_on_termination}
        fields = {"volumeId": volume.id} | {key: value for key, value in given.items() if value}
        self._sent_on_clouds_clock = self._nova.clouds_time
        try:
            reply = await self.tracker.write(self._nova.attach(server_id, fields, needs))
        except Transient as refusal:
            named = re.search(r"already attached to instances: ([0-9a-f-]{36})", refusal.cause)
            self._named_by_nova = named[1] if named and named[1] != server_id else None
            raise
        self._named_by_nova = None
        self._request_id, self._sent_at = reply.request_id, now()
        device = reply["volumeAttachment"].get("device")
        if wish.device and device != wish.device:
            self.context.warn(f"Nova chose the device {device} for volume {volume.id}, not {wish.device}.")

    async def _detach(self, server_id: str, volume: Volume) -> None:
        self._sent_on_clouds_clock = self._nova.clouds_time
        try:
            reply = await self.tracker.write(self._nova.detach(server_id, volume.id))
        except Missing as missing:  # someone else was quicker, which the next look confirms
            raise Transient(Code.BUSY, missing.cause, request_id=missing.request_id) from None
        self._request_id, self._sent_at = reply.request_id, now()

    async def reason(self, failure: Failure) -> str:
        return await self._cinder.reason_for_failure(self._volume_id, since=self._sent_on_clouds_clock)

    def removals(self, before: AttachmentObservation) -> dict[str, bool]:
        if before.volume is None:
            return {}
        key = attachment_key(before.volume.id, before.server.id if before.server else self.wish.server.lower())
        return {key: False} if self.wish.is_present else {key: True, attachment_key(before.volume.id, ""): True}

    def identity(self, seen: AttachmentObservation) -> tuple[str, str] | None:
        if not (seen.server and seen.volume and seen.volume.id):
            return None
        # An ordinary volume can be wanted on one server only.
        is_sole = self.wish.is_present and not seen.volume.is_multiattach
        return seen.volume.id, "" if is_sole else seen.server.id

    def exclusive(self, seen: AttachmentObservation) -> str | None:
        """Cinder lets a volume do one attach or detach at a time."""
        return seen.volume.id if seen.volume else None

    def lane(self, seen: AttachmentObservation) -> str | None:
        """Nova holds a request until the server's previous attach has ended, so more than one would only pile up."""
        return seen.server.id if seen.server else None

    def view(self, seen: AttachmentObservation) -> Json:
        pair = {"server": self.wish.server, "volume": self.wish.volume}
        is_assumed = self.context.is_check and self.wish.is_present and seen is not self.before
        is_assumed &= seen.server is None or seen.volume is None
        is_held = any(holder.record.server_id == self.wish.server.lower() for holder in seen.holds.holders)
        if seen.is_attached or is_assumed or is_held:
            return pair | {"attached": True, "delete_on_termination": seen.dies_with_server}
        return pair | {"attached": False}

    def attachment(self) -> Json | None:
        seen = self.seen
        if seen is None or not self.wish.is_present or self.tracker.failure or self.has_work:
            return None
        server_id = seen.server.id if seen.server else None
        in_cinder = seen.volume.attachments.get(server_id or "", {}) if seen.volume else {}
        return {
            "server_id": server_id,
            "volume_id": (seen.volume and seen.volume.id) or None,
            "attachment_id": in_cinder.get("attachment_id"),
            "device": in_cinder.get("device"),
            "tag": self.wish.tag,
            "delete_on_termination": seen.dies_with_server,
        }


def _state(seen: AttachmentObservation) -> str:
    if not (seen.server and seen.volume):
        return f"no such {'volume' if seen.server else 'server'}"
    listers = " and ".join(name for name, lists in (("Nova", seen.nova_lists), ("Cinder", seen.cinder_lists)) if lists)
    return f"volume {seen.volume.status}, server {seen.server.status}, listed by {listers or 'neither'}"
