# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Who else holds a volume, and whether that will pass."""

from __future__ import annotations

from dataclasses import dataclass

from ..._cloud.cloud import Cloud
from ..._cloud.microversions import Feature
from ..._cloud.records import AttachmentRecord, Server, Volume
from ..._engine.tracker import Pending
from ..._errors import Code, Failure
from ..._option_types import is_id
from ..states import until_at_rest

# A boot reserves its volumes before Nova shows the server.
TIME_TO_ACCEPT_A_BOOT = 10


@dataclass(frozen=True)
class Holder:
    record: AttachmentRecord
    server: Server | None = None
    is_deleted: bool = False
    """Nova has its deletion on record. A server that Nova merely doesn't show may be another project's."""


@dataclass(frozen=True)
class Holds:
    holders: tuple[Holder, ...] = ()
    shows_reservations: bool = True


async def observe_holds(cloud: Cloud, volume: Volume, *, by_server: str | None = None) -> Holds:
    """`by_server` gives that server's holds alone, but also those that the volume's status doesn't reveal."""

    async def holder(record: AttachmentRecord) -> Holder:
        if not is_id(record.server_id):
            return Holder(record)
        server = await cloud.nova.servers.get(record.server_id)
        return Holder(record, server, is_deleted=not server and await cloud.nova.is_proven_deleted(record.server_id))

    nova, cinder = await cloud.nova.offer(), await cloud.cinder.offer()
    if by_server and cinder.has(Feature.ATTACHMENT_RECORDS):
        records = await cloud.cinder.attachment_records.where("volume_id", volume.id)
    else:
        records = await cloud.cinder.records_of(volume)
    holders = [
        await holder(record)
        for record in records
        if record.status != "detached" and by_server in (None, record.server_id)
    ]
    # Before Queens, Nova reserved volumes without making a record.
    return Holds(tuple(holders), nova.has(Feature.MULTIATTACH) and cinder.has(Feature.ATTACHMENT_RECORDS))


def removal(record_id: str) -> str:
    return f"run `openstack --os-volume-api-version 3.27 volume attachment delete {record_id}`"


def only_in_cinder(server: Server, volume: Volume, *record_ids: str) -> Failure:
    removals = " and ".join(map(removal, record_ids or ["ID"]))
    return Failure(
        Code.RECORDS_DISAGREE,
        f"Cinder has volume {volume.id} held by server {server.id}, but Nova doesn't list it there; "
        f"the volume stays {volume.status}",
        f"make sure that the guest has no such disk, then {removals}",
    )


def is_contested(volume: Volume) -> bool:
    return volume.status in ("reserved", "attaching") or (volume.status == "in-use" and not volume.is_multiattach)


def until_attachable(volume: Volume, holds: Holds, own_id: str | None = None) -> Pending | None:
    """`holds` is needed only when the volume `is_contested`. `own_id` is the server that wants it."""
    if not is_contested(volume):
        return until_at_rest(volume)
    # A shared volume's completed attachments are in nobody's way.
    in_the_way = [each for each in holds.holders if not (volume.is_multiattach and each.record.status == "attached")]
    verdicts = [_until_it_lets_go(holder, volume, own_id) for holder in in_the_way]
    if verdicts:
        return min(verdicts, key=lambda verdict: verdict.otherwise is not None)
    leftover = Failure(
        Code.STALE_ATTACHMENT,
        f"volume {volume.id} has been {volume.status} since {volume.json.get('updated_at')} with no attachment",
        f"ask the cloud's operator to run `openstack volume set --state available {volume.id}`",
    )
    return Pending(f"the volume to leave state {volume.status}", leftover if holds.shows_reservations else None)


def _until_it_lets_go(holder: Holder, volume: Volume, own_id: str | None) -> Pending:
    record, server = holder.record, holder.server
    waiting_for = "another attach of the volume"
    if holder.is_deleted:
        stale = Failure(
            Code.STALE_ATTACHMENT,
            f"volume {volume.id} is still held by server {record.server_id}, which was deleted",
            f"free it with server_volume, `state: absent` and `server: {record.server_id}`",
        )
        # The volume was read before Nova was asked, so the deletion may have freed it meanwhile.
        return Pending("Cinder to free the volume from a deleted server", stale, patience=1)
    if server is None and record.status == "attached":
        cause = (
            f"volume {volume.id} is attached to {record.server_id or 'a host'}, which Nova doesn't show this project"
        )
        raise Failure(Code.HELD_ELSEWHERE, cause, f"detach it there, or if that is gone, {removal(record.id)}")
    if server is None:
        cause = (
            f"a leftover reservation holds volume {volume.id} for server {record.server_id}, which Nova doesn't show"
        )
        leftover = Failure(Code.STALE_ATTACHMENT, cause, f"if no other project has that server, {removal(record.id)}")
        return Pending(waiting_for, leftover, TIME_TO_ACCEPT_A_BOOT)
    if volume.id not in server.volumes and server.status != "BUILD":
        return Pending(waiting_for, only_in_cinder(server, volume, record.id))
    if server.id != own_id and not volume.is_multiattach:
        raise Failure(Code.HELD_ELSEWHERE, f"volume {volume.id} is held by server {server.name} ({server.id})")
    if server.is_in_error and not server.task and record.status == "reserved":
        cause = f"volume {volume.id} is reserved for server {server.name} ({server.id}), whose build failed"
        # The run that booted it gets a moment to delete it.
        return Pending(waiting_for, Failure(Code.HELD_ELSEWHERE, cause, "delete that server"), TIME_TO_ACCEPT_A_BOOT)
    if server.is_offloaded and not server.task:
        cause = f"volume {volume.id} is reserved for shelved server {server.name} ({server.id})"
        raise Failure(Code.HELD_ELSEWHERE, cause, "unshelve that server, or detach the volume from it")
    return Pending(waiting_for)
