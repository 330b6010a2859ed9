# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The report as Markdown and CSV. Names come from the cloud's users, and stay plain text in both."""

from __future__ import annotations

import csv
import html
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ..._cloud.wire import Json
from ..._errors import invalid
from .findings import Groups

STEM = "stowage-orphans"

_HEADINGS = {
    "name": "Name",
    "id": "Id",
    "kind": "Kind",
    "size": "GiB",
    "volume_type": "Type",
    "project_id": "Project",
    "status": "State",
    "idle_days": "Idle days",
    "delete_after": "Delete after",
    "monthly_cost": "Monthly cost",
    "backup_id": "Backup",
    "evidence": "Evidence",
    "reason": "Why it is kept",
    "project_name": "Project's name",
    "resource": "Copy",
    "volume_name": "Of volume",
}
_BREAKDOWNS = {"by_kind": "Kind", "by_type": "Type", "by_project": "Project"}
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_MARKUP = re.compile(r"[\\`*\[\]|~$@]|(?<![^\W_])_|_(?![^\W_])|:(?=//|\w+:(?!\d))|(?<=www)\.", re.IGNORECASE)


def prepare(directory: str) -> None:
    """Before the first write to the cloud, so that a cleanup doesn't delete and then lose its report."""
    try:
        Path(directory).mkdir(parents=True, exist_ok=True)
        for suffix in ("md", "csv"):
            Path(directory, f"{STEM}.{suffix}").open("a").close()
    except OSError as error:
        raise invalid(f"{error.filename} can't be written ({error.strerror})", "choose another `report_dir`") from None


def write(directory: str, groups: Groups, summary: Json, *, is_check: bool) -> list[str]:
    texts = {"md": as_markdown(groups, summary, is_check=is_check), "csv": as_csv(groups, is_check=is_check)}
    for suffix, text in texts.items():
        Path(directory, f"{STEM}.{suffix}").write_text(text, encoding="utf-8", errors="replace", newline="")
    return [str(Path(directory, f"{STEM}.{suffix}").absolute()) for suffix in texts]


def one_line(value: object) -> str:
    return _UNPRINTABLE.sub(" ", "" if value is None else str(value))


def heading_of(group: str, *, is_check: bool) -> str:
    """A preview never says that something was done."""
    return f"would be {group}" if is_check and group in ("deleted", "repaired", "marked") else group


def as_csv(groups: Groups, *, is_check: bool = False) -> str:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerow(["group", *_HEADINGS])
    for name, entries in groups.items():
        group = heading_of(name, is_check=is_check)
        writer.writerows([group, *(_spreadsheet_text(entry.get(key)) for key in _HEADINGS)] for entry in entries)
    return text.getvalue()


def _spreadsheet_text(value: object) -> str:
    """A spreadsheet runs a cell that starts like a formula. One that splits at semicolons finds more starts."""
    return re.sub(r"(^|;)(?=[\s\"]*[=+@-])", r"\1'", one_line(value))


def as_markdown(groups: Groups, summary: Json, *, is_check: bool = False) -> str:
    total = summary["orphans"]
    cost = f", costing {total['monthly_cost']:,.2f} a month" if "monthly_cost" in total else ""
    lines = [
        "# Orphaned volumes",
        "",
        f"As of {summary['as_of']}: {total['count']:,} with {total['size']:,} GiB{cost}.",
    ]
    for noun in ("snapshots", "backups"):
        if (part := summary.get(f"all_{noun}")) and part["count"]:
            cost = f", costing {part['monthly_cost']:,.2f} a month" if "monthly_cost" in part else ""
            lines += ["", f"In all, there are {part['count']:,} {noun} with {part['size']:,} GiB{cost}."]
    if is_check and "deleted" in groups:
        lines += ["", "This is a preview. Nothing was changed."]
    for key, heading in _BREAKDOWNS.items():
        if summary[key]:
            headings = [heading, "Volumes", "GiB", "Monthly cost"][: 1 + len(total)]
            names = summary.get("project_names", {}) if key == "by_project" else {}
            rows = (
                [f"{names[name]} ({name})" if name in names else name, *(_shown(part, field) for field in part)]
                for name, part in summary[key].items()
            )
            lines += ["", *_table(headings, rows)]
    for name, entries in groups.items():
        keys = [key for key in _HEADINGS if any(key in entry for entry in entries)]
        lines += ["", f"## {heading_of(name, is_check=is_check).capitalize()}: {len(entries):,}"]
        if entries:
            lines += [
                "",
                *_table([_HEADINGS[key] for key in keys], ([_shown(e, key) for key in keys] for e in entries)),
            ]
    return "\n".join(lines) + "\n"


def _shown(entry: Json, key: str) -> object:
    return f"{entry[key]:,.2f}" if key == "monthly_cost" and key in entry else entry.get(key)


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    yield f"| {' | '.join(headings)} |"
    yield "|" + "---|" * len(headings)
    for row in rows:
        yield f"| {' | '.join(map(_markdown_text, row))} |"


def _markdown_text(value: object) -> str:
    return html.escape(_MARKUP.sub(r"\\\g<0>", one_line(value)), quote=False)
