# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The module `server_volume`."""

from __future__ import annotations

import asyncio

from ..._cloud.wire import Json
from ..._engine.context import TaskContext
from ..._engine.report import report
from ..._engine.scheduler import carry_out
from ..._engine.tracker import Tracker
from ..._errors import invalid, listed, quoted
from ..._option_types import FLAG, SELECTOR, STATE, matching, option
from ..._options import Options, Spec, entries_of, refuse_repeats, suboptions, with_list
from ..operation import Operation
from ..volume.module import volume_shape
from .job import AttachmentJob
from .steps import AttachmentObservation, AttachmentWish

TAG = option("str", matching(r"[^,/]{1,60}", "use at most 60 characters, without , or /"))
ATTACHMENT: Spec = {"tag": TAG, "delete_on_termination": FLAG}
DEVICE = option("str", matching(r"/dev/x?[a-z]?d?[a-z]+[0-9]*", "give a name such as /dev/vdb, or leave it out"))
_ENTRY = suboptions(
    {"state": STATE, "server": SELECTOR, "volume": SELECTOR, "device": DEVICE, **ATTACHMENT, "stop_server": FLAG},
    required_one_of=[["server"], ["volume"]],
)


def _wish_from(entry: Options) -> AttachmentWish:
    is_present = entry["state"] != "absent"
    if entry["stop_server"] and is_present:
        raise invalid("`stop_server` is set without `state: absent`", "leave it out when attaching")
    plain = {name: entry[name] for name in ("server", "volume", "device", *ATTACHMENT)}
    return AttachmentWish(**plain, is_present=is_present, stop_server=bool(entry["stop_server"]))


async def _perform(context: TaskContext) -> Json:
    if context.options["server"] and context.options["volume"] and context.options["attachments"] is not None:
        raise invalid("`server` with `volume` and `attachments` exclude each other", "give one or the other")
    wishes = [_wish_from(entry) for entry in entries_of(context.options, "attachments")]
    refuse_repeats(f"volume {quoted(w.volume)} on server {quoted(w.server)}" for w in wishes if w.server and w.volume)
    jobs = [AttachmentJob(context, wish) for wish in wishes]
    await carry_out(context, jobs)
    for job in jobs:
        if job.seen and not (job.wish.is_present or job.tracker.changed or job.tracker.failure):
            await _warn_of_what_is_missing(context, job.wish, job.seen)
    resources = {
        "attachment": [job.attachment() for job in jobs],
        "volume": [volume_shape(job.seen.volume) if job.seen and job.wish.is_present else None for job in jobs],
    }
    return report(context, jobs, resources, is_single=context.options["attachments"] is None)


async def _warn_of_what_is_missing(context: TaskContext, wish: AttachmentWish, seen: AttachmentObservation) -> None:
    """It is no failure, since a playbook that detaches and then deletes must be able to run again."""
    if seen.volume is None:
        lookups = asyncio.gather(*map(context.cloud.cinder.volumes.get, seen.server.volumes if seen.server else ()))
        held = [
            quoted(each.name or each.id) for each in await Tracker(context, "list them").attempt(lookups) or () if each
        ]
        others = f" Server {quoted(wish.server)} holds {listed(held)}." if held else ""
        context.warn(f"There is no volume {quoted(wish.volume)}, so there is nothing to detach.{others}")
    elif seen.server is None:
        context.warn(f"There is no server {quoted(wish.server)}, so there is nothing to detach.")


_SPEC = with_list(_ENTRY, "attachments", plain="volume", state="present", stop_server=False)
OPERATION = Operation("manage attachments", _SPEC, _perform)
