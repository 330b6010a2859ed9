# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The guest's half of `release`, and of `move` and `restore` where the volumes leave."""

from __future__ import annotations

from contextlib import suppress

from ...module_utils._errors import Code, Failure, listed
from ...module_utils._guest.mount_options import for_the_kernel
from ...module_utils._operations.fleet.host import FleetHost
from .guest import Guest, Unreachable, take_in
from .variables import Json


def inspect_source(host: FleetHost, guest: Guest) -> None:
    """What the volumes hold decides whether the destination can mount them."""
    holds = note_options(host, guest)
    for volume in (volume for volume in host.found["volumes"] if volume["id"] in holds):
        volume["holds"] = holds[volume["id"]]
    host.go_on_to("check_destination")


def note_options(host: FleetHost, guest: Guest) -> dict[str, list[str]]:
    """Mount options that no entry describes stay with their entry. Returns what each disk holds, by its id."""
    leaving = [
        each for each in host.found["detaches"] if each["asks_guest"] and host.entries[each["position"]]["mount"]
    ]
    devices: list[Json] = []
    with suppress(Unreachable):  # the unmount decides what that means
        if leaving:
            result = guest(
                "volume_device_info", volumes=[{"id": each["volume_id"], "missing_ok": True} for each in leaving]
            )
            devices = result["devices"] if take_in(host, result) else []
    for each, device in zip(leaving, devices, strict=False):
        # Options for systemd name the old host's own units, so they stay behind.
        if options := for_the_kernel(device["entry"].get("mount_options", ())):
            host.found.setdefault("earlier_options", {})[host.entries[each["position"]]["name"]] = options
    return {device["volume_id"]: device["holds"] for device in devices}


def unmount(host: FleetHost, guest: Guest) -> None:
    unmount_or_fail(host, guest)
    host.go_on_to("move" if _is_move(host) else "release")


def unmount_or_fail(host: FleetHost, guest: Guest) -> None:
    login, requests = host.settings.get("move_from", host.name), release_requests(host)
    may_stop, host.found["stops_source"] = host.found.get("stops_source"), False
    try:
        if requests:
            take_in(host, guest("volume_mount", volumes=requests, state="released"))
    except Unreachable as obstacle:
        host.found["stops_source"] = may_stop
        if not may_stop:
            stop = "set `stowage_move_stop_source`" if _is_move(host) else "stop that server"
            volumes = listed(host.label(each["id"]) for each in requests)
            cause = f"nothing is detached, since it may be using {volumes} ({obstacle})"
            cure = f"restore access, {stop}, or set `find_disk: false` on a raw entry that is known to be idle"
            host.fail(f"reach {login}", Failure(Code.IN_USE, cause, cure))
    _warn_of_lines_left(host, login)


def _is_move(host: FleetHost) -> bool:
    return "volumes" in host.found


def release_requests(host: FleetHost) -> list[Json]:
    """Where the entry mounts a volume tells its line in /etc/fstab from a clone's."""
    requests = []
    for each in (each for each in host.found["detaches"] if each["asks_guest"]):
        mount = {} if each["position"] is None else host.entries[each["position"]]["mount"] or {}
        where = {key: mount[key] for key in ("mount", "fstype") if key in mount}
        requests.append({"id": each["volume_id"], "name": host.names[each["volume_id"]], **where})
    return requests


def _warn_of_lines_left(host: FleetHost, login: str) -> None:
    is_stopped = host.found["stops_source"]
    unasked = [each for each in host.found["detaches"] if each["leaves_fstab"] or (is_stopped and each["asks_guest"])]
    if unasked and not host.failures:
        host.warnings.append(
            f"{login} is stopped, so its /etc/fstab keeps any line for "
            f"{listed(host.label(each['volume_id']) for each in unasked)}. "
            "A line that `provision` manages lets it boot. Any other needs `nofail`."
        )
