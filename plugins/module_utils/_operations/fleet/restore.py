# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The writes of the role `restore`. It fills new volumes beside the old ones, and swaps the two after the unmount.

It deletes nothing that holds data. The volumes' names and metadata say how far a run has come, so a rerun can finish.
"""

from __future__ import annotations

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from ..._cloud.wire import Json
from ..._engine.context import TaskContext
from ..._engine.tracker import Tracker
from ..._errors import listed, quoted
from ..._metadata import REPLACES, RESTORED
from ..restore.fill import Fill
from ..restore.names import retired_name, staging_name
from ..volume.job import VolumeJob
from ..volume.wish import ENTRY, VolumeWish, wish_from
from .holdings import detach_work
from .host import END, FleetHost
from .provision import provision
from .work import (
    Work,
    carry_out,
    note_failure,
    standing,
)

_TRY_AGAIN = "run the role again, or choose another set; the old volume is still in service"


async def stage(context: TaskContext, hosts: Sequence[FleetHost]) -> None:
    """Fills the new volumes, while the old ones stay in service. Only a whole one gets its marks."""
    failed = [(host, each) for host in hosts for each in host.found["failed_ids"]]
    await _quietly(context, [(host, VolumeJob(context, VolumeWish(each, is_present=False))) for host, each in failed])
    context = context.after(each for _host, each in failed)
    fills = [(host, each, fill_job(context, host, each)) for host, each in replacements_of(standing(hosts))]
    await _quietly(context, [(host, job) for host, _each, job in fills])
    for _host, each, job in fills:
        each["new_id"] = job.volume.id if job.volume else ""
    if not context.is_check:
        await _quietly(context, [(host, _mark_job(context, each)) for host, each in replacements_of(standing(hosts))])
    for host, each in replacements_of(standing(hosts)):
        host.actions += [] if each["is_staged"] else [f"filled a new {_name(host, each)} from {each['copy']}"]
    for host in hosts:
        host.go_on_to("make_way")


async def swap(context: TaskContext, hosts: Sequence[FleetHost]) -> None:
    """The outage: detach the old volumes, move the names over, and attach. None of it depends on a volume's size."""
    await carry_out(context, detach_work(context, hosts))
    old = [(host, each) for host, each in replacements_of(standing(hosts)) if each["old_id"]]
    await asyncio.gather(*(_retire(context, host, each) for host, each in old))
    if not context.is_check:
        renames = [(host, _rename_job(context, host, each)) for host, each in replacements_of(standing(hosts))]
        await _quietly(context, renames)
    for host in standing(hosts):
        if names := [_name(host, each) for each in host.found["replacements"]]:
            host.actions.append(f"restored {listed(names)} to {host.found['taken_at']}")
    for host in hosts:
        host.step = END
    # In check mode the new volumes don't exist, and the first step has checked their attaches.
    await provision(
        context, [host for host in standing(hosts) if not (context.is_check and host.found["replacements"])]
    )


def replacements_of(hosts: Iterable[FleetHost]) -> list[tuple[FleetHost, Json]]:
    return [(host, each) for host in hosts for each in host.found["replacements"]]


def _name(host: FleetHost, replacement: Json) -> str:
    return host.entries[replacement["position"]]["name"]


def _wish(options: Json) -> VolumeWish:
    return wish_from(dict.fromkeys(ENTRY["options"]) | options)


def fill_job(context: TaskContext, host: FleetHost, replacement: Json) -> VolumeJob:
    name = staging_name(_name(host, replacement), replacement["tag"])
    wish = _wish(replacement["options"] | {"name": name, "is_protected": None})
    wish = VolumeWish(name) if replacement["is_staged"] else replace(wish, preferred_zone=replacement["preferred_zone"])
    return Fill(context, wish, f"fill a new {quoted(_name(host, replacement))} from {replacement['copy']}", _TRY_AGAIN)


def _mark_job(context: TaskContext, replacement: Json) -> VolumeJob:
    """It also sets the metadata again, which a backup replaces when it has been restored."""
    new_id, wish = replacement["new_id"], _wish(replacement["options"] | {"id": replacement["new_id"]})
    keys = [RESTORED + replacement["tag"], *(REPLACES + each for each in replacement["predecessors"])]
    metadata = {**wish.metadata, **dict.fromkeys(keys, new_id)}
    return VolumeJob(
        context, VolumeWish(new_id, properties=wish.properties, is_protected=wish.is_protected, metadata=metadata)
    )


def _rename_job(context: TaskContext, host: FleetHost, replacement: Json) -> VolumeJob:
    host.names[replacement["new_id"]] = _name(host, replacement)
    return VolumeJob(context, VolumeWish(replacement["new_id"], properties={"name": _name(host, replacement)}))


async def _retire(context: TaskContext, host: FleetHost, replacement: Json) -> None:
    """Not through a job, which would refuse a volume in an error state. That may be the reason for the restore."""
    name, old_id = _name(host, replacement), replacement["old_id"]
    tracker = Tracker(context, f"rename the old volume {quoted(name)}")
    if not context.is_check:
        rename = partial(context.cloud.cinder.update_volume, old_id, name=retired_name(name, old_id))
        await tracker.attempt(tracker.insist(rename))
    note_failure(host, tracker)
    if not tracker.failure:
        host.actions.append(f"kept the old {name} as {retired_name(name, old_id)}")


async def _quietly(context: TaskContext, work: Work) -> None:
    """The step says in its own words what was done. A host that fails is told of each job."""
    told = {host.name: (len(host.actions), len(host.diffs)) for host, _job in work}
    await carry_out(context, work)
    for host in standing(host for host, _job in work):
        actions, diffs = told[host.name]
        del host.actions[actions:], host.diffs[diffs:]
