# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The role `cleanup`: the module's options, a report's proposal, and the listing that an approver reads."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from ...module_utils._errors import invalid, listed, quoted
from ...module_utils._operations.cleanup.documents import heading_of, one_line
from ...module_utils._operations.cleanup.policy import CLEANUP_OPTIONS, DEFAULT_KINDS, REPORT_OPTIONS, SCOPES
from .variables import Json, tidied

_SHOWN_AT_MOST = 200


def plan_cleanup(settings: Json, inventory: Json, *, acts: bool) -> Json:
    """`inventory` has the `names` of the volumes that it describes, and the hosts whose entries are `unread`."""
    spec = CLEANUP_OPTIONS if acts else REPORT_OPTIONS
    options = {name: settings[f"cleanup_{name}"] for name in spec if f"cleanup_{name}" in settings}
    if acts and "orphan_ids" in settings:
        options |= _bound_to_proposal(options, settings)
    if acts and not options.get("whole_project") and options.keys().isdisjoint(SCOPES):
        cure = "set `stowage_cleanup_name_pattern`, `_metadata`, `_volumes` or `_whole_project`"
        raise invalid("there is no scope", cure)
    if acts and inventory["unread"] and {"unattached", "orphaned_backup"}.intersection(options.get("kinds", ())):
        cause = f"the `stowage_volumes` of {listed(inventory['unread'])} can't be read, so their volumes could be taken"
        raise invalid(cause, "correct them, or clean up with an inventory that doesn't have those hosts")
    if inventory["names"]:
        options["described"] = [*options.get("described", ()), *inventory["names"]]
    return {"acts": acts, "options": options}


def _bound_to_proposal(options: Json, settings: Json) -> Json:
    """A cleanup that follows a report takes only what that proposed. Other variables can only narrow it."""
    bound = {}
    for name, proposal in (("volumes", "orphan_ids"), ("kinds", "orphan_kinds")):
        if proposal in settings:
            proposed = set(settings[proposal])
            bound[name] = sorted(proposed.intersection(options[name]) if name in options else proposed)
    if reported_at := settings.get("orphan_summary", {}).get("as_of"):
        bound["idle_since"] = tidied(CLEANUP_OPTIONS["idle_since"], reported_at, "stowage_orphan_summary.as_of")
    return bound


def list_orphans(settings: Json, result: Json, *, is_check: bool) -> Json:
    """`result` is the report's or the cleanup's. A job's files vanish with its container, so this names volumes."""
    # A report proposes what a cleanup with the same variables would act on, and no more than that may delete.
    kinds = set(settings.get("cleanup_kinds", DEFAULT_KINDS)) - {"stuck"}
    most = settings.get("cleanup_max_count", CLEANUP_OPTIONS["max_count"]["default"])
    candidates = [*result.get("orphans", ()), *(each for each in result.get("copies", ()) if "reason" not in each)]
    proposed = [orphan for orphan in candidates if orphan["kind"] in kinds][:most]
    ids = [orphan["id"] for orphan in proposed]
    sections = _proposal(proposed, result) if "orphans" in result else _outcome(result, is_check=is_check)
    lines = list(_lines(sections)) or ["There is nothing to clean up."]
    if is_check and "orphans" not in result:
        lines.insert(0, "This is a preview. Nothing was changed.")
    totals = {heading_of(key, is_check=is_check): value for key, value in result["summary"].items()}
    return {
        "totals": totals | {"report_files": result.get("report_files", [])},
        "lines": lines,
        "artifacts": {
            "stowage_orphan_summary": result["summary"],
            "stowage_orphan_ids": ids,
            "stowage_orphan_kinds": list(dict.fromkeys(orphan["kind"] for orphan in proposed)),
        },
    }


def _proposal(proposed: list[Json], report: Json) -> dict[str, list[Json]]:
    ids = {orphan["id"] for orphan in proposed}
    found = [*report["orphans"], *report.get("copies", ()), *report["kept"]]
    rest = [each for each in found if "kind" in each and each["id"] not in ids]
    return {
        "To delete": [each for each in proposed if each["kind"] != "stale_attachment"],
        "To free from a deleted server, and keep": [each for each in proposed if each["kind"] == "stale_attachment"],
        "Not proposed, because of their kind or max_count": rest,
    }


def _outcome(result: Json, *, is_check: bool) -> dict[str, list[Json]]:
    acted = {"deleted": "deleted", "repaired": "freed from a deleted server", "marked": "marked"}
    return {(f"Would be {done}" if is_check else done.capitalize()): result[key] for key, done in acted.items()} | {
        "Kept": [each for each in result["kept"] if "than idle_since" not in each["reason"]],
        "Kept, because they were used after the report": [
            each for each in result["kept"] if "than idle_since" in each["reason"]
        ],
    }


def _lines(sections: Mapping[str, Sequence[Json]]) -> Iterator[str]:
    for heading, volumes in sections.items():
        if volumes:
            yield f"{heading}: {len(volumes)}, with {sum(volume['size'] for volume in volumes)} GiB"
        # An approver must see all that is proposed.
        shown = volumes if heading.startswith("To ") else volumes[:_SHOWN_AT_MOST]
        yield from map(_line, shown)
        if len(volumes) > len(shown):
            yield f"  and {len(volumes) - len(shown)} more"


def _line(volume: Json) -> str:
    """The name is quoted, so that it can't pass for another line."""
    name = one_line(quoted(volume["name"])).replace('"', "'")
    facts = [f"{volume['id']} {name}", f"{volume['size']} GiB"]
    if "resource" in volume:
        facts.append(f"a {volume['resource']} of {one_line(quoted(volume['volume_name'] or volume['volume_id']))}")
    if "kind" in volume:
        facts += [volume["kind"], f"idle for {volume['idle_days']} days"]
    if "backup_id" in volume:
        facts.append(f"saved as backup {volume['backup_id']}")
    if "delete_after" in volume:
        facts.append(f"due {volume['delete_after']}")
    return f"  {', '.join(facts)}. {volume.get('reason') or volume.get('evidence', '')}"
