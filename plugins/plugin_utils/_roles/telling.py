# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""What a role prints: each host's result, and one line for each host."""

from __future__ import annotations

from ...module_utils._errors import listed
from ...module_utils._operations.fleet.host import END, FleetHost
from .variables import Json

_SETS_SHOWN = 5
_PRESENT = {
    "added": "add",
    "adopted": "adopt",
    "attached": "attach",
    "changed": "change",
    "commented": "comment",
    "created": "create",
    "deleted": "delete",
    "detached": "detach",
    "filled": "fill",
    "forgot": "forget",
    "formatted": "format",
    "gave": "give",
    "grew": "grow",
    "kept": "keep",
    "labelled": "label",
    "mounted": "mount",
    "pruned": "prune",
    "remounted": "remount",
    "removed": "remove",
    "renamed": "rename",
    "restored": "restore",
    "retyped": "retype",
    "sealed": "seal",
    "set": "set",
    "started": "start",
    "stopped": "stop",
    "took": "take",
    "turned": "turn",
    "unmounted": "unmount",
    "unsealed": "unseal",
    "updated": "update",
    "verified": "verify",
}


def actions_of(host: FleetHost, *, is_check: bool) -> list[str]:
    if not is_check:
        return host.actions
    sentences = (action.partition(" ") for action in host.actions)
    return [f"would {_PRESENT.get(verb, f'have {verb}')} {rest}" for verb, _space, rest in sentences]


def line_for(host: FleetHost, *, is_check: bool) -> str:
    return f"{host.name}: {', '.join([*actions_of(host, is_check=is_check), *host.remarks]) or 'nothing to change'}"


def is_quiet(host: FleetHost) -> bool:
    """Whether the host is done, and its result would be a plain `ok`."""
    return host.step == END and not (host.actions or host.failures or host.warnings)


def verdict(host: FleetHost, *, is_check: bool, wants_diff: bool) -> Json:
    """The result of a host's last task."""
    result: Json = {"changed": bool(host.actions)}
    if host.actions:
        result["actions"] = actions_of(host, is_check=is_check)
    if host.warnings:
        result["warnings"] = list(dict.fromkeys(host.warnings))
    if wants_diff and host.diffs:
        result["diff"] = host.diffs
    result |= results_of(host)
    if not host.failures:
        return result | {"msg": line_for(host, is_check=is_check)}
    message = host.failures[0]["msg"]
    if len(host.failures) > 1:
        message = f"{message[:-1]} (the first of {len(host.failures)} failures, all listed in `failures`)."
    if sets := host.found.get("sets"):
        message, result["sets"] = f"{message} {_sentence_on(sets)}", sets
    return result | {"failed": True, "msg": message, "failures": host.failures}


def results_of(host: FleetHost) -> Json:
    """What a role leaves for later tasks, each in a variable with the prefix `stowage_`."""
    if "copies" in host.found:
        rows = [dict(row) for row in host.rows]
        copies: Json = {"taken": [], "pruned": []}
        for row in rows:
            copies[row.pop("action")].append(row)
        return {"copies": copies}
    return {"devices": host.found["devices"]} if "devices" in host.found and not host.failures else {}


def _sentence_on(sets: list[Json]) -> str:
    def described(row: Json) -> str:
        lacks = [f"lacks {listed(row['lacks'])}"] if row["lacks"] else []
        return f"{row['taken_at']} ({', '.join([*row['series'], *row['kinds'], *lacks])})"

    newest = ", ".join(map(described, sets[:_SETS_SHOWN]))
    rest = f", and {len(sets) - _SETS_SHOWN} more back to {sets[-1]['taken_at']}" if sets[_SETS_SHOWN:] else ""
    return f"The sets are of {newest}{rest}."


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
