# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The cloud's half of the role `snapshot`.

A host that freezes takes its snapshots in a step of its own, between the freeze and the thaw. They join their series
only afterwards, when the freeze is known to have held. Every other host's are taken together.
"""

from __future__ import annotations

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime

from ..._clock import wall_time
from ..._cloud.records import Server, Volume
from ..._cloud.wire import Json
from ..._engine.context import TaskContext
from ..._errors import Code, Failure, invalid, listed, quoted
from ..._metadata import UNCONFIRMED
from ..copies.archive import BACKUP_SOURCES
from ..copies.job import CopyJob
from ..copies.module import warn_of_unpruned
from ..copies.wish import BACKUP_OPTIONS, wish_from
from ..lookup import not_found
from .holdings import Holding, holdings_of, only_one
from .host import END, Entry, FleetHost
from .work import check, check_quota, converge, for_each, may_be_running, server_of

# A backup is made from a snapshot, so that the freeze needn't last for it. Each run deletes its own; being a series
# lets a later run prune those of a run that was killed.
_BACKUP_SOURCE: Json = {"series": BACKUP_SOURCES, "keep_within": "1d"}
_GOAL = "copy the volumes"

CopyWork = list[tuple[FleetHost, Json, CopyJob]]
"""The second of each is the item of the host's `copies` that the job is for: one snapshot, and the backups of it."""


async def check_snapshot(context: TaskContext, hosts: Sequence[FleetHost]) -> None:
    """A volume that can't be copied fails its host only after the others have been."""

    async def plan(host: FleetHost) -> None:
        references = [entry["reference"] for entry in host.entries]
        host.found |= {"copies": [], "moment": wall_time().isoformat()}
        plan_snapshot(host, *await asyncio.gather(server_of(context, host), holdings_of(context, references)))

    await for_each(context, hosts, _GOAL, plan)
    preview = context.previewing()
    snapshots = [(host, copy, _snapshot_job(preview, host, copy)) for host, copy in _copies(hosts)]
    backups = _backup_work(preview, _copies(hosts))
    await check(preview, _pairs([*snapshots, *backups]))
    for _host, copy, job in snapshots:
        copy["is_dropped"] = bool(job.tracker.failure)
    for _host, copy, job in backups:
        if job.tracker.failure:
            copy["backups"] = [schedule for schedule in copy["backups"] if schedule["series"] != job.wish.series]
    earlier = {host.name: len(host.failures) for host in hosts}
    await check_quota(preview, _pairs([each for each in (*snapshots, *backups) if not each[1]["is_dropped"]]))
    for host in hosts:
        fits = len(host.failures) == earlier[host.name]
        copies = [copy for _host, copy in _copies([host]) if fits and (copy["snapshot"] or copy["backups"])]
        host.found["copies"] = copies
        host.step = "freeze" if any(copy["freezes"] for copy in copies) else "keep" if copies else END


async def take(context: TaskContext, hosts: Sequence[FleetHost]) -> None:
    """While the hosts are frozen, so it does nothing else."""
    if not context.is_check:
        work = [(host, copy, _unconfirmed_job(context, host, copy)) for host, copy in _copies(hosts)]
        await _carry_out(context, work)
        _note_snapshots(work)
    for host in hosts:
        host.step = "thaw"


async def keep(context: TaskContext, hosts: Sequence[FleetHost]) -> None:
    """Confirms the snapshots or takes them, prunes, backs up, and deletes what was only for the backups."""
    lapsed = [host for host in hosts if host.found.get("has_lapsed")]
    await _delete_snapshots(context, _copies(lapsed))
    copies = _copies(host for host in hosts if not host.found.get("has_lapsed"))
    snapshots = [(host, copy, _snapshot_job(context, host, copy)) for host, copy in copies]
    await _carry_out(context, snapshots)
    _note_snapshots(snapshots)
    backups = _backup_work(context, _copies(host for host in hosts if not host.found.get("has_lapsed")))
    # On Ceph, how a volume's second backup has to be made depends on its first.
    for turn in _in_turns(backups):
        await _carry_out(context, turn)
    # After a timeout a backup is still reading its snapshot, so a later run prunes that.
    for _host, copy, job in backups:
        if job.tracker.failure and job.tracker.failure.code is Code.TIMEOUT:
            copy["is_being_read"] = True
    spent = [(host, copy) for host, copy in copies if not (copy["snapshot"] or copy.get("is_being_read"))]
    await _delete_snapshots(context, spent)
    for host, copy, job in (*snapshots, *backups):
        if job.wish.series != BACKUP_SOURCES:
            _note_rows(host, copy, job)
    for host in hosts:
        host.actions = [action for action in host.actions if BACKUP_SOURCES not in action]
        host.step = END


def plan_snapshot(host: FleetHost, server: Server | None, matches: Sequence[Sequence[Holding]]) -> None:
    """`server` is None only in check mode. A mistake in the description is raised, since it stops the whole host."""
    copies, obstacles = [], []
    for position, (entry, found) in enumerate(zip(host.entries, matches, strict=True)):
        holding = found[0] if len(found) == 1 else None
        _check_schedules(entry, holding.volume if holding else None, is_named=host.settings["is_selection"])
        snapshots, backups = (_due(host, entry, holding, kind) for kind in ("snapshot", "backup"))
        if not (snapshots or backups):
            continue
        try:
            volume = _volume_to_copy(host, entry, only_one(entry["name"], found), server)
        except Failure as obstacle:
            obstacles.append((f"copy volume {quoted(entry['name'])}", obstacle))
            continue
        freezes = entry["freeze"] and may_be_running(server) and bool(holding and holding.holders)
        common = {"position": position, "volume_id": volume.id, "freezes": freezes}
        copies.append(common | {"snapshot": snapshots[0] if snapshots else None, "backups": backups})
        copies += [common | {"snapshot": schedule, "backups": []} for schedule in snapshots[1:]]
    for goal, failure in obstacles:
        host.fail(goal, failure)
    host.found["copies"] = copies
    if not (copies or obstacles):
        host.remarks.append("has no schedule that this run selects and that it takes")


def _volume_to_copy(host: FleetHost, entry: Entry, holding: Holding | None, server: Server | None) -> Volume:
    if holding is None:
        raise not_found("volume", entry["name"], "check the name, or run `provision` to create it")
    host.names[holding.volume.id] = entry["name"]
    if server and holding.holders and server.id not in holding.holders:
        cause = f"it is attached to {listed(holding.holders)}, not to this host's server"
        raise Failure(Code.HELD_ELSEWHERE, cause, "list it under the host that has it")
    if entry["mount"] and not holding.holders:
        host.warnings.append(f"Volume {quoted(entry['name'])} should be mounted on {host.name}, but isn't attached.")
    return holding.volume


def _check_schedules(entry: Entry, volume: Volume | None, *, is_named: bool) -> None:
    label = f"the entry {quoted(entry['name'])}"
    origins = (
        {"snapshot": volume.json.get("snapshot_id"), "backup": volume.metadata.get("src_backup_id")} if volume else {}
    )
    for kind in () if volume and volume.restore_tags else entry["text_sources"]:
        if not origins.get(kind):
            text = quoted(entry["volume"][kind])
            raise invalid(
                f"in {label}, `{kind}` is text, which names a source, and the volume wasn't made from a {kind}",
                f"write {{series: {text}}} for a schedule, or {{source: {text}}} for a source",
            )
    if is_named and not entry["schedules"]:
        raise invalid(f"{label} has no schedule", "add one, such as `snapshot: {series: nightly}`")


def _due(host: FleetHost, entry: Entry, holding: Holding | None, kind: str) -> list[Json]:
    chosen = host.settings.get("snapshot_series")
    schedules = [each for each in entry["schedules"].get(kind, ()) if chosen in (None, each["series"])]
    if any("taken_by" not in each for each in schedules) and holding and len(holding.holders) > 1:
        raise invalid(
            f"volume {quoted(entry['name'])} is shared, and a {kind} from each of its hosts would crowd out older ones",
            f"add `taken_by`, with one host's name, to its `{kind}`",
        )
    return [each for each in schedules if each.get("taken_by", host.name) == host.name]


def _copies(hosts: Iterable[FleetHost]) -> list[tuple[FleetHost, Json]]:
    return [(host, copy) for host in hosts for copy in host.found["copies"] if not copy.get("is_dropped")]


def _pairs(work: CopyWork) -> list[tuple[FleetHost, CopyJob]]:
    return [(host, job) for host, _copy, job in work]


def _job(context: TaskContext, host: FleetHost, copy: Json, noun: str, options: Json) -> CopyJob:
    entry = dict.fromkeys(BACKUP_OPTIONS) | options | {"volume": copy["volume_id"], "force": True}
    return CopyJob(context, wish_from(noun, entry, datetime.fromisoformat(host.found["moment"]), is_check=False))


def _unconfirmed_job(context: TaskContext, host: FleetHost, copy: Json) -> CopyJob:
    schedule = copy["snapshot"] or _BACKUP_SOURCE
    name = _snapshot_job(context, host, copy).wish.name
    metadata = schedule.get("metadata", {}) | {UNCONFIRMED: schedule["series"]}
    options = {"name": name, "description": schedule.get("description"), "metadata": metadata}
    return _job(context, host, copy, "snapshot", options)


def _snapshot_job(context: TaskContext, host: FleetHost, copy: Json) -> CopyJob:
    """One that was taken under a freeze goes by its id, so that it is never taken again without."""
    schedule = copy["snapshot"] or _BACKUP_SOURCE
    metadata = schedule.get("metadata", {}) | {UNCONFIRMED: None}
    return _job(context, host, copy, "snapshot", schedule | {"name": copy.get("snapshot_id"), "metadata": metadata})


def _backup_work(context: TaskContext, copies: Iterable[tuple[FleetHost, Json]]) -> CopyWork:
    """Until there is a snapshot, a backup of the volume itself stands in, for a check."""
    return [
        (host, copy, _job(context, host, copy, "backup", schedule | {"snapshot": copy.get("snapshot_id")}))
        for host, copy in copies
        for schedule in copy["backups"]
    ]


def _in_turns(work: CopyWork) -> list[CopyWork]:
    """No turn has two jobs for one volume."""
    turns: dict[int, CopyWork] = defaultdict(list)
    for host, copy, job in work:
        turns[[schedule["series"] for schedule in copy["backups"]].index(job.wish.series)].append((host, copy, job))
    return list(turns.values())


def _note_rows(host: FleetHost, copy: Json, job: CopyJob) -> None:
    taken = [job.copy] if job.copy and job.copy.is_good else []
    for action, copies in (("taken", taken), ("pruned", job.pruned)):
        for each in copies:
            row = {"kind": job.wish.noun, "id": each.id or None, "name": each.name, "series": job.wish.series}
            host.rows.append({"action": action, "volume": host.names[copy["volume_id"]], **row})


def _note_snapshots(work: CopyWork) -> None:
    for _host, copy, job in work:
        copy["is_dropped"] = bool(job.tracker.failure)
        if job.copy and job.copy.id:
            copy["snapshot_id"] = job.copy.id


async def _carry_out(context: TaskContext, work: CopyWork) -> None:
    """One volume's failure doesn't stop the copies of the others."""
    await check(context, _pairs(work))
    await converge(context, _pairs(work))
    warn_of_unpruned(context, [job for _host, _copy, job in work])


async def _delete_snapshots(context: TaskContext, copies: Sequence[tuple[FleetHost, Json]]) -> None:
    work = [
        (host, copy, _job(context, host, copy, "snapshot", {"name": copy["snapshot_id"], "state": "absent"}))
        for host, copy in copies
        if "snapshot_id" in copy
    ]
    await _carry_out(context, work)
