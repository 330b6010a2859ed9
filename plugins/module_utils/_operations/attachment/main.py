# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The module `server_volume`."""

from __future__ import annotations

import re

from ..._cloud.wire import Json
from ..._engine.fleet import carry_out
from ..._engine.report import report
from ..._engine.run import Run
from ..._errors import invalid, quoted
from ..._options import STATE, Options, Spec, entries_of, refuse_repeats, with_list
from ..lookup import reference
from ..operation import Operation
from ..volume.main import volume_shape
from .job import AttachmentJob
from .steps import AttachmentWish

ATTACHMENT: Spec = {"tag": {"type": "str"}, "delete_on_termination": {"type": "bool"}}
_ITEM: Spec = {
    **STATE,
    "server": {"type": "str"},
    "volume": {"type": "str"},
    "device": {"type": "str"},
    **ATTACHMENT,
    "stop_server": {"type": "bool"},
}


def tag_of(entry: Options) -> str | None:
    tag: str | None = entry["tag"]
    if tag and not re.fullmatch(r"[^,/]{1,60}", tag):
        raise invalid(f"Nova doesn't take the tag {quoted(tag[:100])}", "use at most 60 characters, without , or /")
    return tag


def _wish_from(entry: Options, *, is_check: bool) -> AttachmentWish:
    is_present = entry["state"] != "absent"
    if entry["device"] and not re.fullmatch(r"/dev/x?[a-z]?d?[a-z]+[0-9]*", entry["device"]):
        raise invalid(f"`device` is {quoted(entry['device'][:100])}", "give a name such as /dev/vdb, or leave it out")
    if entry["stop_server"] and is_present:
        raise invalid("`stop_server` is set without `state: absent`", "leave it out when attaching")
    return AttachmentWish(
        server=reference(entry, "server", is_check=is_check),
        volume=reference(entry, "volume", is_check=is_check),
        is_present=is_present,
        device=entry["device"],
        tag=tag_of(entry),
        delete_on_termination=entry["delete_on_termination"],
        stop_server=bool(entry["stop_server"]),
    )


async def _perform(run: Run) -> Json:
    entries = entries_of(run.options, _ITEM, "attachments", "server", "volume")
    wishes = [_wish_from(entry, is_check=run.is_check) for entry in entries]
    refuse_repeats(f"volume {quoted(w.volume)} on server {quoted(w.server)}" for w in wishes if w.server and w.volume)
    jobs = [AttachmentJob(run, wish) for wish in wishes]
    await carry_out(run, jobs)
    for job in jobs:
        if job.seen and not (job.wish.is_present or job.item.changed or job.item.failure):
            _warn_of_what_is_missing(run, job.wish, has_server=bool(job.seen.server), has_volume=bool(job.seen.volume))
    resources = {
        "attachment": [job.attachment() for job in jobs],
        "volume": [volume_shape(job.seen.volume) if job.seen and job.wish.is_present else None for job in jobs],
    }
    return report(run, jobs, resources, is_single=run.options["attachments"] is None)


def _warn_of_what_is_missing(run: Run, wish: AttachmentWish, *, has_server: bool, has_volume: bool) -> None:
    if not has_volume:
        run.warn(f"There is no volume {quoted(wish.volume)}, so there is nothing to detach.")
    elif not has_server:
        run.warn(f"There is no server {quoted(wish.server)}, so there is nothing to detach.")


OPERATION = Operation(
    "manage attachments",
    with_list(_ITEM, "attachments", state="present", stop_server=False),
    _perform,
    shorthand="volume",
    kept_blank=frozenset({"server", "volume"}),
)
