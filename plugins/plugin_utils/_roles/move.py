# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The role `move`: whether this host can take the volumes, and whom it takes them from."""

from __future__ import annotations

from collections.abc import Sequence

from ...module_utils._errors import Code, Failure, quoted
from ...module_utils._operations.lookup import not_found
from .cloud import matches_in, only_one
from .description import Entry
from .host import Host
from .provision import mount_request
from .release import plan_detach
from .variables import Json


def plan_move(host: Host, server: Json | None, found: Json, source: Json | None, others: Sequence[Json]) -> Json:
    """`others` are the other servers that hold the volumes and still exist. `server` is None only in check mode."""
    needs_login = server is not None and any(entry["needs_login"] for entry in host["entries"])
    if server:
        _check_destination(server, needs_login)
    bystanders = {other["id"]: other for other in others}
    held: dict[str, Entry | None] = {}
    attachments, mounts = [], []
    for entry, matches in zip(host["entries"], matches_in(found), strict=True):
        volume = only_one(entry["name"], matches)
        if volume is None:
            raise not_found("volume", entry["reference"], "check the name, since only `provision` makes new volumes")
        if entry["mount"]:
            mounts.append(mount_request(entry, volume))
        for holder in volume["holders"]:
            if server and holder == server["id"]:
                continue
            if source and holder == source["id"]:
                held[volume["id"]] = entry
            elif holder in bystanders:
                _check_bystander(entry, volume, bystanders[holder])
                continue
            attachments.append({"server": holder, "volume": volume["id"]})
    login, may_stop = host["settings"].get("move_from", host["name"]), host["settings"].get("move_stop_source", False)
    return {
        "needs_login": needs_login,
        "mounts": mounts,
        "detach": plan_detach(login, source, held, attachments, may_stop),
    }


def _check_destination(server: Json, needs_login: bool) -> None:
    label = f"server {quoted(server['name'])}"
    if server["is_locked"]:
        raise Failure(Code.SERVER_LOCKED, f"{label} is locked, so it can't take a volume")
    if server["status"] not in (("ACTIVE",) if needs_login else ("ACTIVE", "SHUTOFF")):
        raise Failure(
            Code.NEEDS_A_PERSON, f"{label} is {server['status']}, so it can't take a volume", "make it active"
        )


def _check_bystander(entry: Entry, volume: Json, holder: Json) -> None:
    """Only a shared volume that stays raw here may stay with a server that isn't the source."""
    cause = f"volume {quoted(entry['name'])} is held by server {quoted(holder['name'])} ({holder['id']})"
    if not volume["is_multiattach"]:
        raise Failure(Code.HELD_ELSEWHERE, cause, "to take it, set stowage_move_from to that host")
    if entry["mount"]:
        raise Failure(Code.HELD_ELSEWHERE, f"{cause}, which may have it mounted", "release it there")
