# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The cloud's half of the role `release`. The guests unmount between its two steps."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping, Sequence

from ..._cloud.once import Once
from ..._cloud.records import Server
from ..._cloud.wire import Json
from ..._engine.context import TaskContext
from ..._errors import Code, Failure, listed, quoted
from ..._option_types import is_id
from ..volume.job import VolumeJob
from ..volume.wish import VolumeWish
from .holdings import Holding, after_detaching, detach_work, holdings_of, letting_go, only_one
from .host import END, Entry, FleetHost
from .work import Work, carry_out, check, for_each, may_be_running, server_of, standing

_GOAL = "release the volumes"


async def check_release(context: TaskContext, hosts: Sequence[FleetHost]) -> None:
    """Finds what each host lets go of, and refuses what the cloud would refuse, before anything is unmounted."""
    references = {entry["reference"] for host in hosts for entry in host.entries}
    references |= {name for host in hosts for name in host.settings["unlisted"]}

    async def find_volumes() -> dict[str, list[Holding]]:
        return dict(zip(references, await holdings_of(context, references), strict=True))

    matches = Once(find_volumes)

    async def plan(host: FleetHost) -> None:
        plan_release(host, *await asyncio.gather(server_of(context, host, is_required=False), matches()))

    await for_each(context, hosts, _GOAL, plan)
    preview = context.previewing()
    await check(preview, detach_work(preview, standing(hosts)))
    after = after_detaching(preview, standing(hosts))
    await check(after, await _deletion_work(after, standing(hosts)))
    for host in hosts:
        host.go_on_to("unmount")


async def release(context: TaskContext, hosts: Sequence[FleetHost]) -> None:
    await carry_out(context, detach_work(context, hosts))
    after = after_detaching(context, standing(hosts))
    await carry_out(after, await _deletion_work(after, standing(hosts), tells=True))
    for host in hosts:
        host.step = END


def plan_release(host: FleetHost, server: Server | None, matches: Mapping[str, Sequence[Holding]]) -> None:
    """`server` is None if there is no such server."""
    server_id = server.id if server else host.server.lower()
    named: list[tuple[str, Entry | None]] = [(entry["reference"], entry) for entry in host.entries]
    strangers = set(host.settings["strangers"])
    detaches: dict[str, Json] = {}
    deletions: dict[str, Json] = {}
    for reference, entry in [*named, *((name, None) for name in host.settings["unlisted"])]:
        held = [each for each in matches[reference] if server_id in each.holders]
        if reference in strangers and not held:
            _check_stranger(reference, matches[reference], is_alone=host.settings["is_alone"])
            host.remarks.append(f"left {reference} alone, which it neither lists nor holds")
        holding = only_one(reference, held or (matches[reference] if entry else []))
        if holding is None:
            continue
        volume = holding.volume
        host.names.setdefault(volume.id, entry["name"] if entry else reference)
        if held:
            _refuse_to_break_the_boot(server, entry)
            detaches.setdefault(volume.id, letting_go(host, entry, volume, server_id, server))
        elif server is None and holding.holders:
            cause = f"there is no server {quoted(host.server)}, and {listed(holding.holders)} holds {quoted(reference)}"
            raise Failure(Code.NOT_FOUND, cause, "set `stowage_server` to the holder's id")
        cascade = bool(entry and entry["volume"].get("cascade"))
        deletions.setdefault(volume.id, {"id": volume.id, "cascade": cascade, "is_shared": volume.is_multiattach})
    host.found["detaches"] = list(detaches.values())
    host.found["deletions"] = list(deletions.values()) if host.settings.get("release_delete") else []


def _refuse_to_break_the_boot(server: Server | None, entry: Entry | None) -> None:
    """`provision` makes every other line that it manages safe to leave behind."""
    if server and entry and (entry["mount"] or {}).get("leave_as_found") and not may_be_running(server):
        cause = f"server {server.id} is stopped, and may not boot without {quoted(entry['name'])}"
        cure = "start it first, or take `leave_as_found` out of the entry if the line in /etc/fstab has `nofail`"
        raise Failure(Code.NEEDED_AT_BOOT, cause, cure)


def _check_stranger(name: str, matches: Sequence[Holding], *, is_alone: bool) -> None:
    """No host lists it. An earlier run may have released it, or another host of the play may hold it."""
    cause = f"`stowage_only` has {quoted(name)}, which no host of the play lists in `stowage_volumes`"
    if not matches:
        raise Failure(Code.NOT_FOUND, f"{cause}, and there is no such volume", "check the name")
    if is_alone and all(each.holders and not each.volume.is_multiattach for each in matches):
        raise Failure(Code.HELD_ELSEWHERE, f"{cause}, and another server holds it", "check the name and the host")


async def _deletion_work(context: TaskContext, hosts: Sequence[FleetHost], *, tells: bool = False) -> Work:
    jobs: dict[tuple[str, bool], VolumeJob] = {}
    work = []

    async def add(host: FleetHost) -> None:
        for each in host.found["deletions"]:
            if each["is_shared"] and await _is_left_to_later_hosts(context, each["id"]):
                if tells:
                    host.remarks.append(f"left the deletion of {host.names[each['id']]} to the last host that holds it")
                continue
            wish = VolumeWish(each["id"], is_present=False, cascade=each["cascade"])
            work.append((host, jobs.setdefault((wish.name, wish.cascade), VolumeJob(context, wish))))

    await for_each(context, hosts, _GOAL, add)
    return work


async def _is_left_to_later_hosts(context: TaskContext, volume_id: str) -> bool:
    """Under `serial` or `free`, the other hosts that share a volume let go of it in turns of their own."""
    others = set(context.options["other_servers"] or ())
    volume = await context.cloud.cinder.volumes.get(volume_id) if others else None
    if not (volume and volume.attachments):
        return False
    for holder in volume.attachments.keys() - others:
        server = await context.cloud.nova.servers.get(holder) if is_id(holder) else None
        if server is None or server.name not in others:
            return False
    return True
