# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The first step of the role `restore`: what each host is to get, and whether the cloud would refuse any of it."""

from __future__ import annotations

import asyncio
from collections import Counter
from collections.abc import Iterable, Sequence

from ..._cloud.records import Server
from ..._cloud.wire import Json
from ..._engine.context import TaskContext
from ..._errors import Code, Failure, invalid, listed, quoted
from ..._option_types import is_id
from ..restore.moment import moment_from, shown
from ..restore.plan import (
    Target,
    has_failed,
    new_volume_options,
    predecessors,
    refuse_an_id,
    refuse_to_abandon,
    targets_to_replace,
    zone_for,
)
from ..restore.sets import CopySet, Criteria, History, choose_set, sets_in
from ..restore.slots import Slots
from ..volume.job import VolumeJob
from .holdings import detach_work, letting_go
from .host import Entry, FleetHost
from .placements import Placement, unsafe_to_mount
from .restore import fill_job, replacements_of
from .work import (
    Work,
    check,
    check_quota,
    for_each,
    refuse_if_it_takes_no_volume,
    server_of,
    standing,
)

_GOAL = "restore the volumes"


async def check_restore(context: TaskContext, hosts: Sequence[FleetHost]) -> None:
    """Chooses each host's set, and refuses what the cloud would refuse at any later step."""
    slots = Slots(context.cloud.cinder)
    servers: dict[str, Server | None] = {}
    listings = Counter(entry["name"] for host in hosts for entry in host.entries)

    async def plan(host: FleetHost) -> None:
        for entry in host.entries:
            refuse_an_id(entry["name"], entry["volume"])
            if listings[entry["name"]] > 1:
                cure = "release it on the others, restore it on one, and then provision the others"
                raise invalid(f"several hosts of this run list {quoted(entry['name'])}", cure)
        server = servers[host.name] = await server_of(context, host)
        targets = await asyncio.gather(*(_target(context, slots, host, entry, server) for entry in host.entries))
        plan_restore(host, server, targets, _criteria(context, host))
        await asyncio.gather(*(_refuse_other_holders(context, target, server) for target in targets))

    await for_each(context, hosts, _GOAL, plan)
    preview = context.previewing().after(each for host in standing(hosts) for each in host.found["failed_ids"])
    fills = [(host, each, fill_job(preview, host, each)) for host, each in replacements_of(standing(hosts))]
    await check(preview, [*((host, job) for host, _each, job in fills), *detach_work(preview, standing(hosts))])
    await check(preview, _attach_work(preview, fills, servers))
    await check_quota(preview, [(host, job) for host, _each, job in fills if not host.failures])
    for host in hosts:
        host.go_on_to("rehearse" if host.found.get("replacements") else "swap")


def plan_restore(host: FleetHost, server: Server | None, targets: Sequence[Target], criteria: Criteria) -> None:
    """`server` is None only in check mode."""
    histories = {target.name: target.history for target in targets}
    every_set = sets_in(histories)
    host.found["sets"] = [each.row(histories) for each in every_set]
    if server:
        refuse_if_it_takes_no_volume(server, needs_login=any(entry["needs_login"] for entry in host.entries))
    chosen, incomplete = choose_set(histories, criteria)
    if criteria.at is None:
        refuse_to_abandon(targets, chosen, every_set)
    replaced = targets_to_replace(targets, chosen, again=host.settings.get("restore_again", False))
    host.found |= {"taken_at": shown(chosen.taken_at), "has_server": server is not None, "detaches": []}
    host.found["replacements"] = [_replacement(host, server, each, targets.index(each), chosen) for each in replaced]
    host.found["failed_ids"] = [each.id for target in targets for each in target.slot.staged if has_failed(each)]
    if not replaced:
        moment = host.found["taken_at"]
        host.remarks.append(f"was already restored to {moment} (set `stowage_restore_again` to do it again)")
    elif incomplete:
        newest = incomplete[0].row(histories)
        lacking = listed(newest["lacks"])
        host.warnings.append(f"The set of {newest['taken_at']} is newer, but has no good copy of {lacking}.")
    for target in targets:
        for spare in (each for each in target.slot.staged if each is not target.staged_from(chosen)):
            if not (has_failed(spare) or spare.is_claim):
                host.warnings.append(f"Volume {quoted(spare.name)} is left from an unfinished restore of another set.")


def _replacement(host: FleetHost, server: Server | None, target: Target, position: int, chosen: CopySet) -> Json:
    old, staged, copy = target.slot.current, target.staged_from(chosen), target.copy_in(chosen)
    if old:
        host.names[old.id] = target.name
        if server and (server.id in old.attachments or old.id in server.volumes):
            host.found["detaches"].append(letting_go(host, host.entries[position], old, server.id, server))
    return {
        "position": position,
        "old_id": old.id if old else None,
        "tag": target.tag_in(chosen),
        "copy": f"{copy.noun} {copy.name or copy.id}",
        "options": new_volume_options(target, copy),
        "preferred_zone": server.zone if server else None,
        "predecessors": predecessors(target, copy),
        "is_staged": staged is not None and not staged.is_claim,
    }


def _criteria(context: TaskContext, host: FleetHost) -> Criteria:
    settings, now = host.settings, context.cloud.cinder.clouds_time
    at = moment_from(settings["restore_at"], now) if "restore_at" in settings else None
    using = None if settings.get("restore_using") == "any" else settings.get("restore_using")
    return Criteria(at, settings.get("restore_series"), using)


async def _target(context: TaskContext, slots: Slots, host: FleetHost, entry: Entry, server: Server | None) -> Target:
    name = entry["name"]
    source = host.settings.get("restore_sources", {}).get(name, name)
    slot, (volumes, copies) = await asyncio.gather(slots.of(name), slots.copies_of(source))
    own_copies = copies if source == name else (await slots.copies_of(name))[1]
    known = {volume.id for volume in volumes}
    unknown = {copy.volume_id for copy in copies if copy.noun == "snapshot"} - known
    volumes += filter(None, await asyncio.gather(*map(context.cloud.cinder.volumes.get, unknown)))
    successions = [(volume.id, each) for volume in volumes for each in volume.replaced_ids]
    zones = {volume.id: volume.zone for volume in volumes}
    history = History(source, copies, successions, zone_for(entry["volume"], slot.current, server), zones)
    return Target(name, entry["volume"], slot, history, own_copies)


async def _refuse_other_holders(context: TaskContext, target: Target, server: Server | None) -> None:
    """A server that has been deleted may still be on record, and doesn't matter."""
    for volume in filter(None, [target.slot.current, *target.slot.staged]):
        holders = {record.server_id for record in await context.cloud.cinder.records_of(volume)}
        for holder in holders - {server.id if server and volume is target.slot.current else None}:
            if other := (await context.cloud.nova.servers.get(holder) if is_id(holder) else None):
                cause = f"volume {quoted(volume.name)} is held by server {quoted(other.name)}"
                raise Failure(Code.HELD_ELSEWHERE, cause, "release it there first")


def _attach_work(
    context: TaskContext, fills: Iterable[tuple[FleetHost, Json, VolumeJob]], servers: dict[str, Server | None]
) -> Work:
    work = []
    for host, replacement, job in fills:
        placement = Placement(host, host.entries[replacement["position"]], job, servers[host.name])
        volume = placement.expected
        if volume and (mistake := unsafe_to_mount(placement.entry, volume)):
            host.fail(placement.goal, mistake)
        elif volume and not host.failures:
            work.append((host, placement.attaching(context, volume)))
    return work
