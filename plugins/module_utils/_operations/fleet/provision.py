# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The cloud's half of the role `provision`: volumes made, changed and attached for all hosts together."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from ..._clock import within
from ..._cloud.records import Volume
from ..._cloud.wire import Json
from ..._engine.context import TaskContext
from ..._errors import Failure, quoted
from ..._option_types import is_id
from ..attachment.root import devices_in_cinder, is_root
from ..copies.archive import Archive, warning_of_backups_left
from .holdings import detach_work
from .host import END, FleetHost
from .placements import Placement, survey, unsafe_to_mount
from .work import carry_out, check, check_quota, converge, for_each, note_failure, standing

_TIME_TO_LIST_BACKUPS = 60.0


async def provision(context: TaskContext, hosts: Sequence[FleetHost], *, takes_turns: bool = False) -> None:
    """With `takes_turns`, a host attaches nothing more unless it wins its first volume."""
    placements = await check_provision(context, hosts)
    await _warn_of_lost_namesakes(context, _standing(placements))
    await converge(context, [(each.host, each.volume_job) for each in _standing(placements)])
    for placement in _standing(placements):
        # Only now is it certain what the volume's type has made of it.
        if mistake := unsafe_to_mount(placement.entry, _volume(placement)):
            placement.host.fail(placement.goal, mistake)
    unattached = [each for each in _standing(placements) if _has_attaching_to_do(each)]
    for turn in _turns(unattached) if takes_turns else [unattached]:
        for placement in turn:
            placement.attachment_job = placement.attaching(context, _volume(placement))
        await carry_out(context, [(each.host, each.attachment_job) for each in _standing(turn) if each.attachment_job])
    await _hand_on(context, hosts, _standing(placements))


async def take_back(context: TaskContext, hosts: Sequence[FleetHost]) -> None:
    """Detaches what this run attached and a guest has found unsafe to have."""
    work = detach_work(context, hosts)
    await check(context, work)
    await converge(context, work)
    for host in hosts:
        host.step = END


async def check_provision(context: TaskContext, hosts: Sequence[FleetHost]) -> list[Placement]:
    """Fails each host for which something would be refused."""
    placements = await survey(context, hosts)
    for placement in _standing(placements):
        host = placement.host
        if obstacle := placement.conflict or next(iter(placement.mistakes), None):
            host.fail(placement.goal, obstacle)
        elif placement.volume_job.tracker.failure:
            note_failure(host, placement.volume_job.tracker)
        elif placement.attachment_job:
            note_failure(host, placement.attachment_job.tracker)
    await check_quota(context, [(each.host, each.volume_job) for each in _standing(placements)])
    return placements


async def _warn_of_lost_namesakes(context: TaskContext, placements: Sequence[Placement]) -> None:
    """A volume that is about to be made blank may be one that was lost."""
    archive = Archive(context.cloud.cinder, "backup")

    async def warn(placement: Placement) -> None:
        name = placement.entry["name"]
        if warning := warning_of_backups_left(name, await archive.left_behind(name)):
            placement.host.warnings.append(warning)

    blank = [each for each in placements if not (each.existing or each.volume_job.wish.source)]
    with suppress(Failure, asyncio.TimeoutError):  # the cloud's policy may keep backups from this user
        await within(_TIME_TO_LIST_BACKUPS, asyncio.gather(*map(warn, blank)))


def _standing(placements: Sequence[Placement]) -> list[Placement]:
    return [each for each in placements if not each.host.failures]


def _volume(placement: Placement) -> Volume:
    volume = placement.volume_job.volume
    assert volume
    return volume


def _has_attaching_to_do(placement: Placement) -> bool:
    job = placement.attachment_job
    return job is not None and (job.has_work or job.tracker.changed)


def _turns(placements: Sequence[Placement]) -> list[list[Placement]]:
    """Rivals for the same volumes all try the same one first, so the volumes are never split between them."""
    firsts: dict[str, Placement] = {}
    for placement in sorted(placements, key=lambda each: (_volume(each).is_multiattach, _volume(each).id)):
        firsts.setdefault(placement.host.name, placement)
    return [list(firsts.values()), [each for each in placements if each is not firsts[each.host.name]]]


async def _hand_on(context: TaskContext, hosts: Sequence[FleetHost], placements: Sequence[Placement]) -> None:
    """What the guests need to know."""
    own: dict[str, list[Placement]] = {host.name: [] for host in hosts}
    for placement in placements:
        own[placement.host.name].append(placement)

    async def hand_on(host: FleetHost) -> None:
        host.found["has_server"] = any(each.server for each in own[host.name])
        host.found["volumes"] = [disk_facts(each) for each in own[host.name]]
        host.found["attached_now"] = [
            {"volume_id": _volume(each).id, "server_id": each.server.id, "asks_guest": False}
            for each in own[host.name]
            if each.server and (job := each.attachment_job) and job.before and not job.before.is_attached
        ]
        for placement, facts in zip(own[host.name], host.found["volumes"], strict=True):
            facts["sharers"] = await _sharers(context, placement)
            _hint_at_the_root(placement)

    await for_each(context, standing(hosts), "find out who shares its volumes", hand_on)
    for host in hosts:
        host.go_on_to("mount")


def _hint_at_the_root(placement: Placement) -> None:
    before, after, server = placement.existing, _volume(placement), placement.server
    if not (before and server) or after.size == before.size or placement.entry["mount"]:
        return
    if is_root(server, after, devices_in_cinder(server, [after])):
        placement.host.warnings.append(
            f"Volume {quoted(placement.entry['name'])} is the root disk of {placement.host.name}. "
            "Add `mount: /` to its entry to grow its partition and its filesystem too."
        )


def disk_facts(placement: Placement) -> Json:
    volume = _volume(placement)
    return {
        "id": volume.id or None,
        "min_size": volume.size,
        "is_encrypted": bool(volume.json.get("encrypted")),
        "has_source": volume.has_source or placement.volume_job.wish.source is not None,
    }


async def _sharers(context: TaskContext, placement: Placement) -> list[Json]:
    """The other servers that hold a volume which this host is to mount.

    They are read after the host's own attach, so of two hosts that attach at once, at least one sees the other.
    """
    volume, server = _volume(placement), placement.server
    if not (placement.entry["mount"] and volume.is_multiattach and volume.id and server):
        return []
    latest = await context.cloud.cinder.volumes.get(volume.id) or volume
    holders = sorted(latest.attachments.keys() - {server.id})
    servers = await asyncio.gather(*map(context.cloud.nova.servers.get, filter(is_id, holders)))
    names = {each.id: each.name for each in servers if each}
    return [{"id": holder, "name": names.get(holder, holder)} for holder in holders]
