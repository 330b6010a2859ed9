# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The role `snapshot`: what to freeze, take, back up and prune."""

from __future__ import annotations

from ...module_utils._errors import Code, Failure, invalid, listed, quoted
from .cloud import matches_in, may_be_running, only_one
from .description import Entry
from .host import Host
from .variables import Json

# A backup is made from a snapshot, so that the freeze needn't last for it. Each run deletes its own; being a series
# lets a later run prune those of a run that was killed.
_BACKUP_SOURCE = {"series": "stowage-backup-source", "keep_within": "1d"}
_RETENTION = ("keep", "keep_within")


def plan_snapshot(host: Host, server: Json | None, found: Json, stamp: str) -> Json:
    """`stamp` ends the name of each copy. `server` is None only in check mode."""
    wanted_series = host["settings"].get("snapshot_series")
    freeze, snapshots, backups, temporary = [], [], [], []
    for entry, matches in zip(host["entries"], matches_in(found), strict=True):
        volume = only_one(entry["name"], matches)
        _check_schedules(entry, volume, is_named=bool(host["settings"].get("only")))
        due = {
            kind: schedule
            for kind, schedule in entry["schedules"].items()
            if wanted_series in (None, schedule["series"]) and _is_for(host, entry, volume, kind)
        }
        if not due:
            continue
        reference = volume["id"] if volume else entry["reference"]  # a missing volume is the module's to report
        snapshot = _copy(reference, due.get("snapshot", _BACKUP_SOURCE), stamp)
        snapshots.append(snapshot)
        if "backup" in due:
            backups.append(_copy(reference, due["backup"], stamp) | {"snapshot": snapshot["name"]})
        if "snapshot" not in due:
            temporary.append(snapshot)
        if server and volume and _is_held_by(server, entry, volume) and entry["freeze"] and may_be_running(server):
            freeze.append(volume["id"])
    return {
        "freeze": freeze,
        "take": [{key: value for key, value in each.items() if key not in _RETENTION} for each in snapshots],
        "retain": snapshots,
        "backups": backups,
        "taken": [_identity(each) for each in snapshots],
        "temporary": [_identity(each) for each in temporary],
    }


def _check_schedules(entry: Entry, volume: Json | None, *, is_named: bool) -> None:
    label = f"the entry {quoted(entry['name'])}"
    origins = {"snapshot": volume["snapshot_id"], "backup": volume["metadata"].get("src_backup_id")} if volume else {}
    for kind in entry["text_sources"]:
        if not origins.get(kind):
            text = quoted(entry["volume"][kind])
            raise invalid(
                f"in {label}, `{kind}` is text, which names a source, and the volume wasn't made from a {kind}",
                f"write {{series: {text}}} for a schedule, or {{source: {text}}} for a source",
            )
    if is_named and not entry["schedules"]:
        raise invalid(f"{label} has no schedule", "add one, such as `snapshot: {series: nightly}`")


def _is_for(host: Host, entry: Entry, volume: Json | None, kind: str) -> bool:
    taken_by = entry["schedules"][kind].get("taken_by")
    if taken_by is None and volume and len(volume["holders"]) > 1:
        raise invalid(
            f"volume {quoted(entry['name'])} is shared, and a {kind} from each of its hosts would crowd out older ones",
            f"add `taken_by`, with one host's name, to its `{kind}`",
        )
    return taken_by in (None, host["name"])


def _is_held_by(server: Json, entry: Entry, volume: Json) -> bool:
    if volume["holders"] and server["id"] not in volume["holders"]:
        cause = f"volume {quoted(entry['name'])} is attached to {listed(volume['holders'])}, not to this host's server"
        raise Failure(Code.HELD_ELSEWHERE, cause, "list it under the host that has it")
    return bool(volume["holders"])


def _copy(volume: str, schedule: Json, stamp: str) -> Json:
    options = {key: value for key, value in schedule.items() if key != "taken_by"}
    return options | {"volume": volume, "name": f"{schedule['series'][:200]}-{stamp}", "force": True}


def _identity(copy: Json) -> Json:
    return {"volume": copy["volume"], "name": copy["name"]}
