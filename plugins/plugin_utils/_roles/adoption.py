# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The playbook `adopt`, once the cloud has listed a host's volumes: their mounts, and the file."""

from __future__ import annotations

import json
import re
from pathlib import Path

import yaml

from ...module_utils._errors import Code, Failure, invalid, quoted
from ...module_utils._operations.fleet.host import END, FleetHost
from ...module_utils._secrets import MASK
from .description import names_of
from .guest import Guest, Unreachable
from .telling import counted
from .variables import Json

_HEADING = "---\n# Written by stowage.openstack.adopt from what the server held. It is yours to edit.\n"


class _Dumper(yaml.SafeDumper):
    """Writes text so that neither YAML nor Jinja makes anything else of it."""

    def represent_text(self, text: str) -> yaml.ScalarNode:
        # Only where it is needed: ansible-core 2.19 reads `!unsafe "010"` as a number.
        if re.search(r"\{[{%#]|^#jinja2:", text):
            return self.represent_scalar("!unsafe", text, style='"')
        return self.represent_scalar("tag:yaml.org,2002:str", text, style=None if text.isprintable() else '"')


_Dumper.add_representer(str, _Dumper.represent_text)


def adopt(host: FleetHost, guest: Guest, *, inventory_dir: str | None, is_check: bool) -> None:
    host.step = END
    described = names_of(host.entries)
    rows = [row for row in host.rows if described.isdisjoint({row["id"], row["entry"].get("name")})]
    if not host.rows:
        host.remarks.append("holds no volume")
        return
    try:
        path = _path_for(host.name, Path(host.settings.get("adopt_dir") or Path(inventory_dir or "", "host_vars")))
        if path.exists() or path.is_symlink():
            unlisted = f", though it lacks {counted(len(rows), 'volume')}" if rows and host.entries else ""
            host.remarks.append(f"keeps {path} as it is{unlisted}")
            return
        if not rows:
            host.remarks.append("already lists every volume that it holds")
            return
        _add_mounts(host, rows, guest)
        text = document(host.settings["listed"], rows)
        if not is_check:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("x", encoding="utf-8") as file:
                file.write(text)
    except (Failure, OSError) as error:
        failure = error if isinstance(error, Failure) else Failure(Code.OS_ERROR, f"the controller refused: {error}")
        host.fail("write the host's file", failure)
        return
    host.actions.append(f"adopted {counted(len(rows), 'volume')} into {path}")
    host.diffs.append({"before": "", "after": text, "after_header": str(path)})


def document(listed: list[Json | str], rows: list[Json]) -> str:
    """The host's own list replaces its group's, so it starts with the entries that the host already had."""
    parts = [_HEADING, "stowage_volumes:\n"]
    for entry in listed:
        parts.append(_item(entry))
    for row in rows:
        entry = {key: value for key, value in row["entry"].items() if MASK not in str(value)}
        if "name" not in entry:
            entry = {"id": row["id"]} | entry
            parts.append(f"  # Named {json.dumps(row['name'])}\n" if row["name"] else "  # It has no name\n")
        parts.append(_item(entry))
    return "".join(parts)


def _item(entry: Json | str) -> str:
    text: str = yaml.dump([entry], Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=10**6)
    return "".join(f"  {line}\n" for line in text.splitlines())


def _path_for(name: str, directory: Path) -> Path:
    if "/" in name or name in (".", ".."):
        raise invalid(f"the host's name {quoted(name)} can't be a folder's", "rename it in the inventory")
    folder = directory.expanduser() / name
    for suffix in (".yml", ".yaml", ".json", ""):
        if (single := folder.with_name(name + suffix)).is_file() and not folder.is_dir():
            cause = f"Ansible would stop reading {single} as soon as there is a folder {folder}"
            raise invalid(cause, "move that file into such a folder first")
    return folder / "stowage.yml"


def _add_mounts(host: FleetHost, rows: list[Json], guest: Guest) -> None:
    try:
        requests = [{"id": row["id"], "missing_ok": True} for row in rows]
        result = guest("volume_device_info", volumes=requests) if host.found["is_running"] else {}
    except Unreachable:
        result = {}
    if "devices" not in result:
        host.remarks.append("couldn't be asked for its mounts, so its entries are raw")
    for row, device in zip(rows, result.get("devices", ()), strict=False):
        is_shared = row["is_multiattach"] and device["entry"]
        row["entry"] |= device["entry"] | ({"mount_shared": True} if is_shared else {})
