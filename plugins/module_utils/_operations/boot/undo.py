# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Leaving the user's volumes intact and attachable after a boot that was refused or failed."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import partial

from ..._cloud.microversions import Feature
from ..._cloud.records import AttachmentRecord, Server
from ..._engine.item import Item, Pending
from ..._errors import Code, Failure, Missing, listed
from ..attachment.holders import TIME_TO_ACCEPT_A_BOOT


async def release_reservations(item: Item, volume_ids: Sequence[str], refusal: Failure) -> None:
    """Nova reserves a boot's volumes in order, for a server id that it never reveals if it then refuses."""
    refused = re.search(r"Volume (\S+) status must be .* to reserve", refusal.cause)
    if refused and refused[1] in volume_ids:
        # A volume takes one reservation at a time, so those before the refused one can only be this run's.
        ghosts = await _ghosts(item, volume_ids[: volume_ids.index(refused[1])])
    else:
        # A rival's boot looks the same until Nova has accepted it.
        first = await _ghosts(item, volume_ids)

        async def remaining() -> list[AttachmentRecord]:
            return [ghost for ghost in await _ghosts(item, volume_ids) if ghost in first]

        unsure = Pending(
            "proof that a reservation was left by the refused boot", patience=TIME_TO_ACCEPT_A_BOOT, is_optional=True
        )
        ghosts = first and await item.wait(remaining, lambda left: unsure if left else None)
    await _remove(item, ghosts)


async def discard_server(item: Item, server: Server, precious_ids: Collection[str]) -> None:
    """Deletes the server without the volumes in `precious_ids`, or raises and leaves it."""
    nova = item.run.cloud.nova
    doomed = [volume_id for volume_id in precious_ids if server.volumes.get(volume_id)]
    if doomed and not (await nova.offer()).has(Feature.CHANGE_DELETE_FLAG):
        raise Failure(Code.UNSUPPORTED, f"deleting it would delete volume {listed(doomed)}")
    for volume_id in doomed:
        await item.insist(partial(nova.set_delete_flag, server.id, volume_id, False))
    with suppress(Missing):
        await item.insist(partial(nova.delete_server, server.id))
    await item.wait(partial(nova.servers.get, server.id), _until_gone)
    await _remove(item, [record for record in await _records(item, precious_ids) if record.server_id == server.id])


def _until_gone(server: Server | None) -> Pending | None:
    stays = Failure(Code.ROLLED_BACK, "Nova didn't delete it")
    if server is None or server.status == "SOFT_DELETED":
        return None
    return Pending("its own server to be deleted", None if server.is_being_deleted else stays)


async def _records(item: Item, volume_ids: Collection[str]) -> list[AttachmentRecord]:
    cinder = item.run.cloud.cinder
    volumes = await asyncio.gather(*map(cinder.volumes.get, volume_ids))
    return [record for volume in volumes if volume for record in await cinder.records_of(volume)]


async def _ghosts(item: Item, volume_ids: Collection[str]) -> list[AttachmentRecord]:
    reserved = [record for record in await _records(item, volume_ids) if record.status == "reserved"]
    return [
        record
        for record in reserved
        if record.server_id and not await item.run.cloud.nova.servers.get(record.server_id)
    ]


async def _remove(item: Item, records: Sequence[AttachmentRecord]) -> None:
    had_changed = item.changed
    for record in records:
        with suppress(Missing):
            await item.insist(partial(item.run.cloud.cinder.remove_record, record))
    item.changed = had_changed
