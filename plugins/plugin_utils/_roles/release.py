# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The role `release`, and the half of `move` that is a release."""

from __future__ import annotations

from collections.abc import Sequence

from ...module_utils._guest.options import flag, invalid
from .cloud import may_be_running, named, only_one
from .description import Entry, Host, Json


def plan_release(host: Host, server: Json | None, volumes: Sequence[Json], delete: object) -> Json:
    """`server` is None if there is no such server."""
    wants_deletion = flag(delete, "stowage_release_delete")
    server_id = server["id"] if server else host["server"].lower()
    entries = {entry["name"]: entry for entry in host["entries"]}
    held: dict[str, Entry | None] = {}
    own: dict[str, Json] = {}
    unrelated = []
    for name in host["only"]:
        entry, matches = entries.get(name), named(name, volumes)
        attached = [volume for volume in matches if server_id in volume["holders"]]
        volume = only_one(name, attached or (matches if entry else []))
        if volume is None:
            unrelated += [] if entry else [name]
            continue
        if attached:
            held[volume["id"]] = entry
        elif server is None and volume["holders"]:
            raise invalid(
                f"There is no server {host['server']}, and volume {name} is held by {', '.join(volume['holders'])}; "
                "set stowage_server to the holder's id."
            )
        own[volume["id"]] = {"name": volume["id"], "cascade": entry and entry["volume"].get("cascade")}
    return {
        "detach": plan_detach(host["name"], server, held, [{"server": server_id, "volume": key} for key in held]),
        "delete": list(own.values()) if wants_deletion else [],
        "unrelated": unrelated,
    }


def plan_detach(
    login: str, server: Json | None, held: dict[str, Entry | None], attachments: list[Json], may_stop: bool = False
) -> Json:
    """`held` has the ids of the server's volumes that are to go, each with its entry if the inventory has one."""
    unmount = [
        # Nothing says that a volume with no entry is raw.
        {"id": volume_id, "missing_ok": entry is not None and not entry["needs_login"]}
        for volume_id, entry in held.items()
        if may_be_running(server) and (entry is None or entry["allows_login"])
    ]
    return {
        "login": login,
        "unmount": unmount,
        "needs_login": not all(volume["missing_ok"] for volume in unmount),
        "may_stop": may_stop,
        "attachments": attachments,
    }
