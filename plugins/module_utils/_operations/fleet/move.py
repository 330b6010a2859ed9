# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The cloud's half of the role `move`. Between its two steps, the guests are asked and the source unmounts."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping, Sequence

from ..._cloud.records import Server
from ..._engine.context import TaskContext
from ..._errors import Code, Failure, quoted
from ..._option_types import is_id
from ..lookup import not_found
from .holdings import Holding, after_detaching, detach_work, holdings_of, letting_go, only_one
from .host import END, Entry, FleetHost
from .provision import check_provision, disk_facts, provision
from .work import carry_out, check, for_each, refuse_if_it_takes_no_volume, server_of, standing

_GOAL = "move the volumes"


async def check_move(context: TaskContext, hosts: Sequence[FleetHost]) -> None:
    """Refuses what the cloud would refuse at either end, before the source lets go of anything."""
    servers = context.cloud.nova.servers

    async def find_source(host: FleetHost) -> Server | None:
        return await servers.find(host.settings["source_server"]) if "source_server" in host.settings else None

    async def plan(host: FleetHost) -> None:
        references = [entry["reference"] for entry in host.entries]
        server, source, matches = await asyncio.gather(
            server_of(context, host), find_source(host), holdings_of(context, references)
        )
        known = {each.id: each for each in (server, source) if each}
        strangers = {holder for each in matches for holding in each for holder in holding.holders} - known.keys()
        others = await asyncio.gather(*map(servers.get, filter(is_id, strangers)))
        plan_move(host, server, source, matches, {each.id: each for each in others if each})

    await for_each(context, hosts, _GOAL, plan)
    preview = context.previewing()
    await check(preview, detach_work(preview, standing(hosts)))
    for placement in await check_provision(after_detaching(preview, standing(hosts)), standing(hosts)):
        if not placement.host.failures:
            placement.host.found.setdefault("volumes", []).append(disk_facts(placement))
    for host in hosts:
        host.go_on_to("inspect_source")


async def move(context: TaskContext, hosts: Sequence[FleetHost]) -> None:
    await carry_out(context, detach_work(context, hosts))
    detached = standing(hosts)
    await provision(after_detaching(context, detached), detached, takes_turns=True)
    for host in hosts:
        if any(failure["code"] == "held_elsewhere" for failure in host.failures):
            host.warnings.append("Another run took the volumes first. Run `move` again to be told where they are.")
        host.step = END if host.failures else host.step


def plan_move(
    host: FleetHost,
    server: Server | None,
    source: Server | None,
    matches: Sequence[Sequence[Holding]],
    others: Mapping[str, Server],
) -> None:
    """`others` are the other servers that hold the volumes and still exist. `server` is None only in check mode."""
    if server:
        refuse_if_it_takes_no_volume(server, needs_login=any(entry["needs_login"] for entry in host.entries))
    if source:
        host.names[source.id] = host.settings["move_from"]
    detaches = []
    for entry, found in zip(host.entries, matches, strict=True):
        holding = only_one(entry["name"], found)
        if holding is None:
            raise not_found("volume", entry["reference"], "check the name, since only `provision` makes new volumes")
        host.names[holding.volume.id] = entry["name"]
        for holder in sorted(holding.holders - {server.id if server else ""}):
            if holder in others:
                _check_bystander(entry, holding, others[holder])
            else:
                is_source = source is not None and holder == source.id
                detaches.append(letting_go(host, entry, holding.volume, holder, source if is_source else None))
    host.found |= {"detaches": detaches, "has_server": server is not None}
    # So that the check refuses a source which couldn't be stopped. The source's answer decides whether it is.
    host.found["stops_source"] = host.settings.get("move_stop_source", False)


def _check_bystander(entry: Entry, holding: Holding, holder: Server) -> None:
    """Only a shared volume that stays raw here may stay with a server that isn't the source."""
    name = quoted(entry["name"])
    cause = f"volume {name} is held by server {quoted(holder.name)}"
    if not holding.volume.is_multiattach:
        cure = f"to take it, set stowage_move_from to that server's host and stowage_only to {name}, and run it again"
        raise Failure(Code.HELD_ELSEWHERE, cause, cure)
    if entry["mount"]:
        raise Failure(Code.HELD_ELSEWHERE, f"{cause}, which may have it mounted", "release it there")
