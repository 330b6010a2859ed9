# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The module `volume_transfer`. The key of a transfer stays in this process, so a rerun starts a new transfer."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from .._clock import within
from .._cloud.api import path_of
from .._cloud.cloud import Cloud
from .._cloud.microversions import Feature
from .._cloud.options import CONNECTION
from .._cloud.quota import Counted
from .._cloud.records import Record, Volume
from .._cloud.wire import Json
from .._engine.context import TaskContext
from .._engine.job import Job, Plan, Write
from .._engine.report import report
from .._engine.scheduler import carry_out
from .._engine.tracker import Pending
from .._errors import Code, Failure, Missing, invalid, listed, quoted
from .._metadata import PREFIX
from .._option_types import SELECTOR, many
from .._options import refuse_repeats, suboptions
from .lookup import assumed, find_volume
from .operation import Operation
from .states import refuse_if_in_error, until_at_rest
from .volume.demand import demand_of
from .volume.module import volume_shape

_TRANSFERS = "/os-volume-transfer"
# A run accepts its transfer at once. One that is still open after this long was left by a run that is dead.
_TIME_TO_ACCEPT = 5
_TIME_TO_CANCEL = 30
_MOST_TRIES = 3


@dataclass(frozen=True)
class TransferObservation:
    here: Volume | None = None
    there: Volume | None = None
    transfer: Record | None = None
    unsettled: Pending | None = None


@dataclass(frozen=True)
class Step(Write):
    verb: str
    subject: str
    purpose = "{verb} its transfer"


class TransferJob(Job[TransferObservation, Step]):
    """Its own cloud is the receiver's, since that is whose quota it takes."""

    def __init__(self, context: TaskContext, giver: Cloud, name: str) -> None:
        super().__init__(context, f"transfer volume {quoted(name)}", name)
        self._giver = giver
        self._keys: dict[str, str] = {}
        self._transfer_name = ""
        self._volume_id = ""

    async def observe(self) -> TransferObservation:
        self._transfer_name = f"{PREFIX}to-{await self.cloud.project_id()}"
        # In this order, so that a volume which moves meanwhile is seen at least once.
        here, unsettled = await _own_volume(self._giver, self._volume_id or self.label)
        there, _unsettled = await _own_volume(self.cloud, (here and here.name) or self._volume_id or self.label)
        if here and there and here.id == there.id:
            here = None
        if here is None:
            return TransferObservation(there=there, unsettled=unsettled)
        self._volume_id = here.id
        self.tracker.saw(here.status, volume_id=here.id)
        transfer = await self._open_transfer() if here.status == "awaiting-transfer" else None
        return TransferObservation(here, there, transfer)

    async def _open_transfer(self) -> Record | None:
        rows = await self._giver.cinder.rows(f"{_TRANSFERS}/detail", "transfers")
        return next((Record(row) for row in rows if row["volume_id"] == self._volume_id), None)

    def plan(self, seen: TransferObservation) -> Plan[TransferObservation, Step]:
        here, transfer = seen.here, seen.transfer
        if here is None:
            is_known = seen.there or seen.unsettled
            assumption = None if is_known else assumed("volume", self.label, is_check=self.context.assumes)
            return Plan(seen, busy=seen.unsettled, assumption=assumption)
        if seen.there:
            cause = f"the other project already has a volume of that name ({seen.there.id})"
            raise Failure(Code.AMBIGUOUS_NAME, cause, "rename one of the two")
        after = TransferObservation(there=here.having(status="available"))
        if transfer and transfer.name != self._transfer_name:
            cause = f"it is being offered to someone else, in transfer {transfer.id}"
            raise Failure(Code.NEEDS_A_PERSON, cause, "have that transfer accepted, or delete it")
        if transfer:
            return Plan(after, (Step("accept" if transfer.id in self._keys else "cancel", transfer.id),))
        if here.status == "awaiting-transfer":
            unseen = Failure(Code.NEEDS_A_PERSON, "it awaits a transfer that Cinder doesn't list", "reset its state")
            return Plan(after, busy=Pending("its transfer to show", unseen))
        refuse_if_in_error("volume", here)
        if here.attachments and here.status != "detaching":
            raise Failure(Code.IN_USE, f"it is attached to server {listed(here.attachments)}")
        if len(self._keys) >= _MOST_TRIES:
            raise Failure(Code.BUSY, "its transfers keep being cancelled", "run the task again")
        return Plan(after, (Step("start", f"try {len(self._keys)}"), Step("accept", "")), until_at_rest(here))

    async def apply(self, step: Step, seen: TransferObservation) -> None:
        assert seen.here
        if step.verb == "start":
            body = {"transfer": {"volume_id": seen.here.id, "name": self._transfer_name}}
            needs = [Feature.ENCRYPTED_TRANSFER] if seen.here.json.get("encrypted") else []
            path = "/volume-transfers" if needs else _TRANSFERS
            with suppress(Missing):  # a rival has just handed it over, which the next look shows
                reply = await self.tracker.write(self._giver.cinder.write("POST", path, body, needs=needs))
                self._keys[reply["transfer"]["id"]] = reply["transfer"]["auth_key"]
        elif step.verb == "accept":
            body = {"accept": {"auth_key": self._keys[step.subject]}}
            path = _TRANSFERS + path_of(step.subject, "accept")
            try:
                await self.tracker.write(self.cloud.cinder.write("POST", path, body))
            except Missing:
                if await self._open_transfer() == seen.transfer:
                    cure = "give `to_cloud` a login to the same cloud and region"
                    raise Failure(Code.NOT_FOUND, "the other project doesn't see the transfer", cure) from None
        else:
            rivals = Pending("another run to accept its transfer", patience=_TIME_TO_ACCEPT, is_optional=True)
            still = await self.tracker.wait(self._open_transfer, lambda now: rivals if now == seen.transfer else None)
            if still == seen.transfer:
                await self._cancel(step.subject)

    async def _cancel(self, transfer_id: str) -> None:
        with suppress(Missing):
            await self.tracker.insist(partial(self._giver.cinder.write, "DELETE", _TRANSFERS + path_of(transfer_id)))

    async def converge(self) -> None:
        await super().converge()
        if self.tracker.failure and self._volume_id:
            try:
                await within(_TIME_TO_CANCEL, self._leave_nothing_open())
            except (Failure, asyncio.TimeoutError):
                self.context.warn(f"Volume {self._volume_id} may still await a transfer. A rerun sees to that.")

    async def _leave_nothing_open(self) -> None:
        transfer = await self._open_transfer()
        if transfer and transfer.name == self._transfer_name:
            await self._cancel(transfer.id)

    def demand(self) -> dict[Counted, int]:
        return demand_of(None, self.before.here, has_source=False) if self.before and self.before.here else {}

    def identity(self, seen: TransferObservation) -> str | None:
        return volume.id if (volume := seen.here or seen.there) else None

    def view(self, seen: TransferObservation) -> Json:
        return {"project": (self._giver if seen.here else self.cloud).place["project"]}


async def _own_volume(cloud: Cloud, name_or_id: str) -> tuple[Volume | None, Pending | None]:
    """An administrator can read another project's volume by its id."""
    named = await find_volume(cloud.cinder, name_or_id)
    is_own = named.volume is not None and named.volume.project_id in (None, await cloud.project_id())
    return named.volume if is_own else None, named.unsettled


async def _perform(context: TaskContext) -> Json:
    options, giver = context.options, context.cloud
    assert context.connect
    if not options["to_cloud"]:  # Ansible can't require it, since a login reaches a module inside `cloud`
        raise invalid("`to_cloud` is missing", "give the cloud entry of the project that is to get the volumes")
    giver_id = await within(context.timeout(), giver.project_id())
    try:
        # The two logins share the way to the cloud, and nothing that says who logs in.
        receiver = context.connect({**options, "cloud": options["to_cloud"], "auth": None, "auth_type": None})
        receiver_id = await within(context.timeout(), receiver.project_id())
    except Failure as failure:
        cure = failure.cure.replace("`cloud`", "`to_cloud`")
        raise Failure(failure.code, f"for `to_cloud`, {failure.cause}", cure) from None
    if giver_id == receiver_id:
        raise invalid("`to_cloud` logs in to the same project", "give it a login to the project that is to get them")
    names = [options["volume"]] if options["volumes"] is None else options["volumes"]
    refuse_repeats(f"volume {quoted(name)}" for name in names)
    # Accepting must not be left undone, whatever `wait` says.
    context = replace(context.having(wait=True), cloud=receiver)
    jobs = [TransferJob(context, giver, name) for name in names]
    await carry_out(context, jobs)
    volumes = [volume_shape(job.seen.there) if job.seen and not job.seen.here else None for job in jobs]
    result = report(context, jobs, {"volume": volumes}, is_single=options["volumes"] is None)
    return result | {"receiver": receiver.place}


_TO_CLOUD = CONNECTION["cloud"] | {"context": CONNECTION["cloud"]["context"] | {"blank": "error"}}
_SPEC = suboptions(
    {"volume": SELECTOR, "volumes": many(SELECTOR), "to_cloud": _TO_CLOUD},
    required_one_of=[["volume", "volumes"]],
    mutually_exclusive=[["volume", "volumes"]],
)
OPERATION = Operation("transfer volumes", _SPEC, _perform)
