# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Which volumes a name stands for and who holds them, and letting go of those that a server holds."""

from __future__ import annotations

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..._cloud.preview import attachment_key
from ..._cloud.records import Server, Volume
from ..._cloud.resources import without_losers
from ..._cloud.wire import Json
from ..._engine.context import TaskContext
from ..._errors import Code, Failure, listed, quoted
from ..attachment.job import AttachmentJob
from ..attachment.steps import AttachmentWish
from .host import Entry, FleetHost
from .work import Work, may_be_running


@dataclass(frozen=True)
class Holding:
    volume: Volume
    holders: frozenset[str]
    """The ids of the servers that have it attached or reserved."""


async def holdings_of(context: TaskContext, references: Iterable[str]) -> list[list[Holding]]:
    """For each name or id, every volume that it stands for."""
    cinder = context.cloud.cinder

    async def holding(volume: Volume) -> Holding:
        records = await cinder.records_of(volume)
        return Holding(volume, frozenset({*volume.attachments, *(record.server_id for record in records)} - {""}))

    async def matching(reference: str) -> list[Holding]:
        return [await holding(volume) for volume in without_losers(await cinder.volumes.matching(reference))]

    return await asyncio.gather(*map(matching, references))


def only_one(name: str, matches: Sequence[Holding]) -> Holding | None:
    if len(matches) > 1:
        cause = f"more than one volume is named {quoted(name)} ({listed(each.volume.id for each in matches)})"
        raise Failure(Code.AMBIGUOUS_NAME, cause, "give the `id` of the one that you mean")
    return matches[0] if matches else None


def letting_go(host: FleetHost, entry: Entry | None, volume: Volume, holder_id: str, holder: Server | None) -> Json:
    """One detach. A server that runs is asked first, as only it knows whether the disk is in use."""
    may_be_used = holder is not None and (entry is None or entry["allows_login"])
    return {
        "volume_id": volume.id,
        "server_id": holder_id,
        "position": host.entries.index(entry) if entry else None,
        "asks_guest": may_be_used and may_be_running(holder),
        "leaves_fstab": may_be_used and not may_be_running(holder),
    }


def detach_work(context: TaskContext, hosts: Iterable[FleetHost]) -> Work:
    """Hosts that move one shared volume from the same source share the job."""
    jobs: dict[AttachmentWish, AttachmentJob] = {}
    work = []
    for host in hosts:
        for each in host.found["detaches"]:
            stops = each["asks_guest"] and host.found.get("stops_source", False)
            wish = AttachmentWish(each["server_id"], each["volume_id"], is_present=False, stop_server=stops)
            work.append((host, jobs.setdefault(wish, AttachmentJob(context, wish))))
    return work


def after_detaching(context: TaskContext, hosts: Iterable[FleetHost]) -> TaskContext:
    pairs = [(each["volume_id"], each["server_id"]) for host in hosts for each in host.found["detaches"]]
    return context.after(attachment_key(volume, server) for volume, holder in pairs for server in (holder, ""))
