# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The other hosts of a multiattach volume. Two that mount it ruin its filesystem, so each is asked first."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from ...module_utils._errors import Code, Failure, quoted
from ...module_utils._operations.fleet.host import Entry, FleetHost
from .description import entries_from
from .play import Play
from .selection import description_of
from .variables import Json


def servers_of(play: Play, hosts: Iterable[str]) -> dict[str, str]:
    """Maps the name or id of each host's server to the host."""
    return {play.server_of(host): host for host in hosts}


def sharers_of(hosts: Iterable[FleetHost]) -> Iterator[tuple[Entry, Json, Json]]:
    """Each entry that a host is about to mount, with the facts of its volume and another server that holds it."""
    for host in (host for host in hosts if host.step == "mount"):
        for entry, volume in zip(host.entries, host.found["volumes"], strict=True):
            yield from ((entry, volume, sharer) for sharer in volume["sharers"])


def find_sharing_hosts(play: Play, hosts: Sequence[FleetHost]) -> None:
    sharers = list(sharers_of(hosts))
    by_server = play.once("servers", lambda: servers_of(play, play.groups["all"])) if sharers else {}
    for entry, volume, sharer in sharers:
        if name := by_server.get(sharer["id"]) or by_server.get(sharer["name"]):
            sharer |= {"host": name, "is_to_mount": _is_to_mount(play, name, {entry["name"], volume["id"]})}


def _is_to_mount(play: Play, host: str, references: set[str]) -> bool:
    try:
        entries = entries_from(description_of(play, host))
    except Failure:  # then it mounts nothing either
        return False
    return any(each["reference"] in references and each["mount"] and each["mount_shared"] for each in entries)


def obstacle_in(sharer: Json, *, is_mounted_here: bool) -> Failure | None:
    """A mount that is already there stays green while another host merely can't be asked."""
    other = quoted(sharer.get("host") or sharer["name"])
    if sharer.get("is_mounted"):
        return Failure(Code.HELD_ELSEWHERE, f"{other} has it mounted", "release it there first")
    if is_mounted_here:
        return None
    if sharer.get("is_to_mount"):
        cause = f"{other} holds it too, and its entry would also mount it"
        return Failure(Code.HELD_ELSEWHERE, cause, "set `mount` and `mount_shared` on one host only")
    if "is_mounted" in sharer:
        return None
    why = "can't be reached" if "host" in sharer else "is no host of the inventory"
    cause = f"{other} holds it too and may have it mounted, but {why}"
    return Failure(Code.HELD_ELSEWHERE, cause, "make it reachable, or detach the volume from it")
