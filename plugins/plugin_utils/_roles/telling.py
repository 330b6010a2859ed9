# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""What a role prints: each host's result, one line for each host, and the table of `plan`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from ...module_utils._operations.fleet.host import FleetHost
from .variables import Json

_COLUMNS = ("host", "volume", "kind", "detail")
_WIDEST = 40
_PRESENT = {
    "added": "add",
    "adopted": "adopt",
    "attached": "attach",
    "changed": "change",
    "commented": "comment",
    "created": "create",
    "deleted": "delete",
    "detached": "detach",
    "forgot": "forget",
    "formatted": "format",
    "gave": "give",
    "grew": "grow",
    "labelled": "label",
    "mounted": "mount",
    "pruned": "prune",
    "remounted": "remount",
    "removed": "remove",
    "renamed": "rename",
    "retyped": "retype",
    "sealed": "seal",
    "set": "set",
    "stopped": "stop",
    "took": "take",
    "turned": "turn",
    "unmounted": "unmount",
    "unsealed": "unseal",
    "updated": "update",
}


def actions_of(host: FleetHost, *, is_check: bool) -> list[str]:
    if not is_check:
        return host.actions
    sentences = (action.partition(" ") for action in host.actions)
    return [f"would {_PRESENT.get(verb, f'have {verb}')} {rest}" for verb, _space, rest in sentences]


def line_for(host: FleetHost, *, is_check: bool) -> str:
    return f"{host.name}: {', '.join([*actions_of(host, is_check=is_check), *host.remarks]) or 'nothing to change'}"


def verdict(host: FleetHost, *, is_check: bool, wants_diff: bool) -> Json:
    """The result of a host's last task."""
    result: Json = {"changed": bool(host.actions)}
    if host.actions:
        result["actions"] = actions_of(host, is_check=is_check)
    if host.warnings:
        result["warnings"] = list(dict.fromkeys(host.warnings))
    if wants_diff and host.diffs:
        result["diff"] = host.diffs
    if not host.failures:
        return result | {"msg": line_for(host, is_check=is_check)}
    message = host.failures[0]["msg"]
    if len(host.failures) > 1:
        message = f"{message[:-1]} (the first of {len(host.failures)} failures, all listed in `failures`)."
    return result | {"failed": True, "msg": message, "failures": host.failures}


def plan_report(hosts: Sequence[FleetHost]) -> Json:
    """`verdict` is why the playbook is to fail, or else blank."""
    blind = [host for host in hosts if host.failures]
    rows = [row for host in hosts for row in host.rows]
    rows.sort(key=lambda row: row["host"] is None)
    causes: dict[str, list[str]] = {}
    for host in blind:
        causes.setdefault(host.failures[0]["msg"], []).append(host.name)
    for cause, names in causes.items():
        rows += [{"host": names[0] if len(names) == 1 else None, "volume": None, "kind": "error", "detail": cause}]
    counts = Counter(row["kind"] for row in rows)
    total = f"{_counted(len(rows), 'difference')} on {_counted(len(hosts), 'host')}"
    summary = f"{total}: {', '.join(f'{count} {kind}' for kind, count in counts.items())}." if rows else f"{total}."
    fails_on_drift = rows and any(host.settings.get("plan_fail_on_drift") for host in hosts)
    verdict = f"The cloud differs from the inventory. There are {summary}" if fails_on_drift else ""
    if blind:
        verdict = f"The plan is incomplete for {_counted(len(blind), 'host')}. {blind[0].failures[0]['msg']}"
    return {
        "lines": [*_table(rows), summary],
        "verdict": verdict,
        "failures": blind[0].failures if blind else [],
        "artifacts": {
            "stowage_plan": rows,
            "stowage_plan_summary": {"hosts": len(hosts), "total": len(rows), **counts},
        },
    }


def _table(rows: Sequence[Json]) -> list[str]:
    cells = [[_cell(row[column]) for column in _COLUMNS] for row in rows]
    cells = [["HOST", "VOLUME", "DIFFERENCE", "DETAIL"], *cells] if cells else []
    widths = [min(max(map(len, column)), _WIDEST) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, line, widths)).rstrip() for line in cells]


def _cell(text: str | None) -> str:
    """A name from the cloud can't pass for another row. Ansible would put a backslash before each double quote."""
    return "".join(each if each.isprintable() else "?" for each in text or "-").replace('"', "'")


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
