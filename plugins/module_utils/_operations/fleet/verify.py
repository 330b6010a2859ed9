# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The cloud's half of the role `verify`. Between its two steps, a guest may examine the scratch volumes."""

from __future__ import annotations

import asyncio
from collections.abc import Iterable, Sequence

from ..._cloud.microversions import Feature
from ..._cloud.records import Server
from ..._cloud.wire import Json
from ..._engine.context import TaskContext
from ..._engine.job import AnyJob
from ..._engine.scheduler import check_each, converge_all
from ..._engine.tracker import Tracker
from ..._errors import Code, Failure, quoted
from ..._metadata import VERIFIED, VOLUME_TYPE
from ..attachment.job import AttachmentJob
from ..attachment.steps import AttachmentWish
from ..copies.archive import Archive, is_usable
from ..copies.job import CopyJob
from ..copies.retention import newest_first
from ..copies.wish import CopyWish
from ..lookup import not_found
from ..restore.fill import Fill
from ..restore.moment import shown
from ..restore.names import trial_name
from ..volume.job import VolumeJob
from ..volume.wish import Source, VolumeWish
from .host import END, Entry, FleetHost
from .work import check, check_quota, for_each, note_failure, refuse_if_it_takes_no_volume

_GOAL = "verify the backups"

TrialWork = list[tuple[FleetHost, Json, AnyJob]]
"""The second of each is the item of the host's `trials` that the job is for."""


async def fill_scratch(context: TaskContext, hosts: Sequence[FleetHost]) -> None:
    """One backup's failure doesn't stop the trials of the others."""
    for host in hosts:
        host.found["trials"] = []
    await for_each(context, hosts, _GOAL, lambda host: _plan(context, host))
    await _remove_scratch(context, _trials(hosts))  # what a killed run has left proves nothing
    cleared = [(host, trial) for host, trial in _trials(hosts) if trial["has_passed"]]
    fills: TrialWork = [(host, trial, _fill_job(context, host, trial)) for host, trial in cleared]
    earlier = {host.name: len(host.failures) for host in hosts}
    await check(context, [(host, job) for host, _trial, job in fills])
    await check_quota(context, [(host, job) for host, _trial, job in fills])
    for host in hosts:
        if any(failure["code"] == "quota_exceeded" for failure in host.failures[earlier[host.name] :]):
            host.found["trials"] = []
    fills = [each for each in fills if each[0].found["trials"]]
    await _converge(context, fills)
    for _host, trial, job in fills:
        trial["volume_id"] = job.tracker.ids.get("volume_id")
    examined = [] if context.is_check else [each for each in _trials(hosts) if each[0].found["examiner_id"]]
    attaches: TrialWork = [
        (host, trial, AttachmentJob(context, AttachmentWish(host.found["examiner_id"], trial["volume_id"])))
        for host, trial in examined
        if trial["has_passed"]
    ]
    await _carry_out(context, attaches)
    for host in hosts:
        host.step = "examine" if any(each is host for each, _trial, _job in attaches) else "clear_scratch"


async def clear_scratch(context: TaskContext, hosts: Sequence[FleetHost]) -> None:
    """Removes every scratch volume, and records the passes."""
    passed = [(host, trial) for host, trial in _trials(hosts) if trial["has_passed"]]
    await _remove_scratch(context, _trials(hosts))
    cinder = context.cloud.cinder
    if passed and (await cinder.offer()).has(Feature.BACKUP_METADATA):
        record = {VERIFIED: shown(cinder.clouds_time)}
        wishes = [
            CopyWish("backup", trial["backup_id"], trial["origin_id"], metadata=record) for _host, trial in passed
        ]
        await _carry_out(context, [(*each, CopyJob(context, wish)) for each, wish in zip(passed, wishes, strict=True)])
    for host, trial in passed:
        host.actions.append(f"verified backup {trial['backup_name']} of {_entry(host, trial)['name']}")
    for host in hosts:
        host.step = END


async def _plan(context: TaskContext, host: FleetHost) -> None:
    examiner = await _examiner(context, host)
    host.found["examiner_id"] = examiner.id if examiner else None
    due = [position for position, entry in enumerate(host.entries) if _is_due(host, entry)]
    trackers = [Tracker(context, f"verify volume {quoted(host.entries[position]['name'])}") for position in due]
    trials = await asyncio.gather(
        *(
            tracker.attempt(_trial(context, host.entries[position], position, examiner))
            for tracker, position in zip(trackers, due, strict=True)
        )
    )
    host.found["trials"] = list(filter(None, trials))
    for tracker in trackers:
        note_failure(host, tracker)
    if not due:
        host.remarks.append("has no backup schedule that it takes")


async def _examiner(context: TaskContext, host: FleetHost) -> Server | None:
    if "verify_command" not in host.settings:
        return None
    server = await context.cloud.nova.servers.find(host.settings["source_server"])
    if server is None:
        raise not_found(
            "server", host.settings["source_server"], "check `stowage_verify_host` and its `stowage_server`"
        )
    host.names[server.id] = host.settings["verify_host"]
    refuse_if_it_takes_no_volume(server, needs_login=True)
    return server


def _is_due(host: FleetHost, entry: Entry) -> bool:
    """An entry that the user names needs no schedule."""
    schedules = entry["schedules"].get("backup", ())
    if not schedules:
        return bool(host.settings["is_selection"])
    return any(schedule.get("taken_by", host.name) == host.name for schedule in schedules)


async def _trial(context: TaskContext, entry: Entry, position: int, examiner: Server | None) -> Json:
    volume, backups = await Archive(context.cloud.cinder, "backup").find(entry["reference"])
    backup = next(iter(newest_first(filter(is_usable, backups))), None)
    if backup is None:
        raise Failure(Code.NOT_FOUND, "it has no good backup", "run the role `snapshot`, and see why it takes none")
    return {
        "position": position,
        "backup_id": backup.id,
        "backup_name": backup.name or backup.id,
        "origin_id": backup.origin_id,
        "volume_type": volume.volume_type if volume else backup.metadata.get(VOLUME_TYPE),
        "zone": examiner.zone if examiner else volume and volume.zone,
        "has_passed": True,
    }


def _trials(hosts: Iterable[FleetHost]) -> list[tuple[FleetHost, Json]]:
    return [(host, trial) for host in hosts for trial in host.found["trials"]]


def _entry(host: FleetHost, trial: Json) -> Entry:
    return host.entries[trial["position"]]


def _scratch_name(host: FleetHost, trial: Json) -> str:
    return trial_name(host.name, _entry(host, trial)["reference"])


def _fill_job(context: TaskContext, host: FleetHost, trial: Json) -> Fill:
    name, source = _scratch_name(host, trial), Source("backup", trial["backup_id"])
    wish = VolumeWish(name, volume_type=trial["volume_type"], source=source, preferred_zone=trial["zone"])
    goal = f"restore backup {quoted(trial['backup_name'])} of {quoted(_entry(host, trial)['name'])}"
    return Fill(context, wish, goal, "take a new backup now, and ask the cloud's operator why this one failed")


async def _remove_scratch(context: TaskContext, trials: Sequence[tuple[FleetHost, Json]]) -> None:
    """A scratch volume is mounted only inside the command's own namespace, so no guest needs to be asked."""
    if context.is_check:
        return
    detaches: TrialWork = []

    async def find_holders(host: FleetHost) -> None:
        for trial in host.found["trials"]:
            for volume in await context.cloud.cinder.volumes.named(_scratch_name(host, trial)):
                for record in await context.cloud.cinder.records_of(volume):
                    wish = AttachmentWish(record.server_id, volume.id, is_present=False)
                    detaches.append((host, trial, AttachmentJob(context, wish)))

    await for_each(context, {host.name: host for host, _trial in trials}.values(), _GOAL, find_holders)
    await _carry_out(context, detaches)
    wishes = [VolumeWish(_scratch_name(host, trial), is_present=False) for host, trial in trials]
    await _carry_out(context, [(*each, VolumeJob(context, wish)) for each, wish in zip(trials, wishes, strict=True)])


async def _carry_out(context: TaskContext, work: TrialWork) -> None:
    await check_each(context, [job for _host, _trial, job in work])
    await _converge(context, work)


async def _converge(context: TaskContext, work: TrialWork) -> None:
    """Only failures are told, since nothing that these jobs make lasts."""
    if not context.is_check:
        await converge_all(context, [job for _host, _trial, job in work if not job.tracker.failure])
    for host, trial, job in work:
        trial["has_passed"] &= job.tracker.failure is None
        note_failure(host, job.tracker)
