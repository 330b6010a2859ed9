# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The role `move`: whether this host can take the volumes, and whom it takes them from."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from ...module_utils._guest.options import flag, invalid
from .cloud import named, only_one
from .description import Entry, Host, Json, server_of
from .provision import mount_request
from .release import plan_detach


def plan_move(
    host: Host,
    server: Json | None,
    volumes: Sequence[Json],
    holders: Sequence[Json],
    source: Mapping[str, Any],
    stop_source: object,
) -> Json:
    """`holders` are the servers that hold the volumes and still exist. `server` is None only in check mode."""
    needs_login = server is not None and any(entry["needs_login"] for entry in host["entries"])
    if server:
        _check_destination(server, needs_login)
    others = {holder["id"]: holder for holder in holders if not server or holder["id"] != server["id"]}
    origin = _origin(source, others)
    held: dict[str, Entry | None] = {}
    attachments, mounts = [], []
    for entry in host["entries"]:
        volume = only_one(entry["name"], named(entry["name"], volumes))
        if volume is None:
            raise invalid(f"There is no volume {entry['name']} to move; the role provision makes new ones.")
        if entry["mount"]:
            mounts.append(mount_request(entry, volume))
        for holder in volume["holders"]:
            if server and holder == server["id"]:
                continue
            if origin and holder == origin["id"]:
                held[volume["id"]] = entry
            elif holder in others:
                _check_bystander(entry, volume, others[holder])
                continue
            attachments.append({"server": holder, "volume": volume["id"]})
    may_stop = flag(stop_source, "stowage_move_stop_source")
    return {
        "needs_login": needs_login,
        "mounts": mounts,
        "detach": plan_detach(source["name"] or host["name"], origin, held, attachments, may_stop),
    }


def _check_destination(server: Json, needs_login: bool) -> None:
    if server["is_locked"]:
        raise invalid(f"Server {server['name']} is locked, so it can't take a volume; unlock it first.")
    if server["status"] not in (("ACTIVE",) if needs_login else ("ACTIVE", "SHUTOFF")):
        raise invalid(f"Server {server['name']} is {server['status']}, so it can't take a volume; make it active.")


def _origin(source: Mapping[str, Any], others: Mapping[str, Json]) -> Json | None:
    if not source["name"]:
        return None
    wanted = server_of(source)
    matches = [server for server in others.values() if server["name"] == wanted or server["id"] == wanted.lower()]
    if len(matches) > 1:
        raise invalid(f"More than one server is named {wanted}; set that host's stowage_server to its id.")
    return matches[0] if matches else None


def _check_bystander(entry: Entry, volume: Json, holder: Json) -> None:
    """Only a shared volume that stays raw here may stay with a server that isn't the source."""
    server = f"server {holder['name']} ({holder['id']})"
    if not volume["is_multiattach"]:
        raise invalid(f"Volume {entry['name']} is held by {server}; to take it, set stowage_move_from to that host.")
    if entry["mount"]:
        raise invalid(f"Volume {entry['name']} is also held by {server}, which may have it mounted; release it there.")
