# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""What the playbook `plan` prints, hands on, and fails with."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from ...module_utils._operations.fleet.host import FleetHost
from .telling import counted
from .variables import Json

_COLUMNS = ("host", "volume", "kind", "detail")
_WIDEST = 40


def plan_report(hosts: Sequence[FleetHost]) -> Json:
    rows = _rows(hosts)
    counts = Counter(row["kind"] for row in rows)
    return {
        "lines": [*_table(rows), f"{_summary(hosts, rows)}."],
        "artifacts": {
            "stowage_plan": rows,
            "stowage_plan_summary": {"hosts": len(hosts), "total": len(rows), **counts},
        },
    }


def plan_verdict(hosts: Sequence[FleetHost]) -> Json:
    """A plan that couldn't see everything always fails, so that it never passes for one with no drift."""
    if blind := [host for host in hosts if host.failures]:
        message = f"The plan is incomplete for {counted(len(blind), 'host')}. {blind[0].failures[0]['msg']}"
        return {"failed": True, "msg": message, "failures": blind[0].failures}
    if (rows := _rows(hosts)) and any(host.settings.get("plan_fail_on_drift") for host in hosts):
        return {"failed": True, "msg": f"The cloud differs from the inventory: {_summary(hosts, rows)}."}
    return {}


def _rows(hosts: Sequence[FleetHost]) -> list[Json]:
    """Rows that are about several hosts have no host, and come last."""
    rows = [row for host in hosts for row in host.rows]
    concerned: dict[str, list[str]] = {}
    for host in (host for host in hosts if host.failures):
        concerned.setdefault(host.failures[0]["msg"], []).append(host.name)
    for message, names in concerned.items():
        rows.append({"host": names[0] if len(names) == 1 else None, "volume": None, "kind": "error", "detail": message})
    return sorted(rows, key=lambda row: row["host"] is None)


def _summary(hosts: Sequence[FleetHost], rows: Sequence[Json]) -> str:
    kinds = ", ".join(f"{count} {kind}" for kind, count in Counter(row["kind"] for row in rows).items())
    return f"{counted(len(rows), 'difference')} on {counted(len(hosts), 'host')}" + (f" ({kinds})" if rows else "")


def _table(rows: Sequence[Json]) -> list[str]:
    cells = [[_cell(row[column]) for column in _COLUMNS] for row in rows]
    cells = [["HOST", "VOLUME", "DIFFERENCE", "DETAIL"], *cells] if cells else []
    widths = [min(max(map(len, column)), _WIDEST) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, line, widths)).rstrip() for line in cells]


def _cell(text: str | None) -> str:
    """A name from the cloud can't pass for another row. Ansible would put a backslash before each double quote."""
    return "".join(each if each.isprintable() else "?" for each in text or "-").replace('"', "'")
