# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The role `release`, the half of `move` that is a release, and the playbook `detach`."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest

from ...module_utils._errors import Code, Failure, listed, quoted
from ...module_utils._operations.lookup import not_found
from .cloud import matches_in, may_be_running, only_one
from .description import Entry
from .host import Host
from .variables import Json


def plan_release(host: Host, server: Json | None, found: Json) -> Json:
    """`server` is None if there is no such server."""
    server_id = server["id"] if server else host["server"].lower()
    strangers = set(host["strangers"])
    held: dict[str, Entry | None] = {}
    own: dict[str, Json] = {}
    unrelated = []
    for name, matches, entry in zip_longest(host["references"], matches_in(found), host["entries"]):
        attached = [volume for volume in matches if server_id in volume["holders"]]
        if name in strangers and not attached:
            _check_stranger(name, matches, is_alone=host["is_alone"])
        volume = only_one(name, attached or (matches if entry else []))
        if volume is None:
            unrelated += [] if entry else [name]
            continue
        if attached:
            held.setdefault(volume["id"], entry)
        elif server is None and volume["holders"]:
            cause = f"there is no server {quoted(host['server'])}, and {listed(volume['holders'])} holds {quoted(name)}"
            raise Failure(Code.NOT_FOUND, cause, "set `stowage_server` to the holder's id")
        own.setdefault(volume["id"], {"id": volume["id"], "cascade": entry and entry["volume"].get("cascade")})
    return {
        "detach": plan_detach(host["name"], server, held, [{"server": server_id, "volume": key} for key in held]),
        "delete": list(own.values()) if host["settings"].get("release_delete") else [],
        "unrelated": unrelated,
    }


def _check_stranger(name: str, matches: Sequence[Json], *, is_alone: bool) -> None:
    """No host lists it. An earlier run may have released it, or another host of the play may hold it."""
    cause = f"`stowage_only` has {quoted(name)}, which no host of the play lists in `stowage_volumes`"
    if not matches:
        raise Failure(Code.NOT_FOUND, f"{cause}, and there is no such volume", "check the name")
    if is_alone and all(volume["holders"] and not volume["is_multiattach"] for volume in matches):
        raise Failure(Code.HELD_ELSEWHERE, f"{cause}, and another server holds it", "check the name and the host")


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


def check_detach(host: Host, held: Json, found: Json) -> Json:
    """The module only warns of a missing volume or server. `held` and `found` are results of `volume_info`."""
    wanted_server = host["settings"]["server"]
    # A deleted server's id still finds the records that it left.
    if "server" not in held and not any(wanted_server.lower() in volume["holders"] for volume in found["volumes"]):
        raise not_found("server", wanted_server)
    for name, matches in zip(host["settings"]["names"], found["matches"], strict=True):
        if not matches:
            names = listed(quoted(volume["name"] or volume["id"]) for volume in held.get("volumes", ()))
            raise not_found("volume", name, f"check the name against those that the server holds: {names}")
    return {}
