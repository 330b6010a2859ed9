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
from ..._cloud.records import AttachmentRecord, Server, Volume
from ..._engine.tracker import Pending, Tracker
from ..._errors import Code, Failure, Missing, listed

# Cinder says these only when Nova asks it for a reservation.
_REFUSED_RESERVATION = re.compile(r"Volume (\S+) (?:status must be .* to reserve|currently has a status of)")


async def release_reservations(tracker: Tracker, volume_ids: Sequence[str], refusal: Failure) -> None:
    """Nova reserves a boot's volumes in order, for a server id that it never reveals if it then refuses.

    A volume takes one reservation at a time, so one that Nova is known to have reached is this run's. Any other
    reservation may as well be that of a rival whose boot Nova has yet to accept.
    """
    for volume_id in _reserved_before(refusal, volume_ids):
        reserved = [record for record in await _records(tracker, [volume_id]) if record.status == "reserved"]
        ghosts = [record for record in reserved if not await _has_a_server(tracker, record)]
        if len(ghosts) == 1:
            await _remove(tracker, ghosts)


def _reserved_before(refusal: Failure, volume_ids: Sequence[str]) -> Sequence[str]:
    if "too many servers in group" in refusal.cause:  # the only quota that Nova checks after it has reserved them all
        return volume_ids
    refused = _REFUSED_RESERVATION.search(refusal.cause)
    return volume_ids[: volume_ids.index(refused[1])] if refused and refused[1] in volume_ids else ()


async def discard_server(tracker: Tracker, server: Server, expendable_ids: Collection[str]) -> None:
    """Deletes the server with no volume but those in `expendable_ids`, or raises and leaves it."""
    nova = tracker.context.cloud.nova
    precious = [volume_id for volume_id in server.volumes if volume_id not in expendable_ids]
    doomed = [volume_id for volume_id in precious if server.volumes[volume_id]]
    if doomed and not (await nova.offer()).has(Feature.CHANGE_DELETE_FLAG):
        raise Failure(Code.UNSUPPORTED, f"deleting it would delete volume {listed(doomed)}")
    for volume_id in doomed:
        await tracker.insist(partial(nova.set_delete_flag, server.id, volume_id, False))
    with suppress(Missing):
        await tracker.insist(partial(nova.delete_server, server.id))
    await tracker.wait(partial(nova.servers.get, server.id), _until_gone)
    await _remove(tracker, [record for record in await _records(tracker, precious) if record.server_id == server.id])


def is_root_made_by_nova(volume: Volume, server: Server, image_id: str) -> bool:
    """For a volume of the server that its boot request didn't name. A person may have attached another since."""
    is_from_the_image = (volume.json.get("volume_image_metadata") or {}).get("image_id") == image_id
    # Nova takes no attach before the server has run.
    return not volume.name and volume.created_at >= server.created_at and (is_from_the_image or not server.has_run)


def _until_gone(server: Server | None) -> Pending | None:
    stays = Failure(Code.ROLLED_BACK, "Nova didn't delete it")
    if server is None or server.status == "SOFT_DELETED":
        return None
    return Pending("its own server to be deleted", None if server.is_being_deleted else stays)


async def _records(tracker: Tracker, volume_ids: Collection[str]) -> list[AttachmentRecord]:
    cinder = tracker.context.cloud.cinder
    volumes = await asyncio.gather(*map(cinder.volumes.get, volume_ids))
    return [record for volume in volumes if volume for record in await cinder.records_of(volume)]


async def _has_a_server(tracker: Tracker, record: AttachmentRecord) -> bool:
    return not record.server_id or await tracker.context.cloud.nova.servers.get(record.server_id) is not None


async def _remove(tracker: Tracker, records: Sequence[AttachmentRecord]) -> None:
    for record in records:
        with suppress(Missing):
            await tracker.insist(partial(tracker.context.cloud.cinder.remove_record, record))
