# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The guest's half of `provision`, and of `move` on its destination."""

from __future__ import annotations

from ...module_utils._errors import quoted
from ...module_utils._operations.fleet.host import END, Entry, FleetHost
from .guest import Guest, take_in
from .restoring import start_services
from .sharing import obstacle_in, sharers_of
from .variables import Json

_TIME_FOR_A_NEW_DISK = 30


def mount(host: FleetHost, guest: Guest) -> None:
    """One module run, for the disks to mount and the raw ones to find."""
    pairs = [
        (entry, volume)
        for entry, volume in zip(host.entries, host.found["volumes"], strict=True)
        if entry["needs_login"]
    ]
    if pairs and _may_mount_shared_volumes(host, guest):
        requests = [_request(host, *pair) for pair in pairs]
        result = guest("volume_mount", volumes=requests, timeout=host.settings.get("timeout"))
        for (entry, _volume), device in zip(pairs, result["devices"] if take_in(host, result) else (), strict=False):
            host.found["devices"][entry["name"]] |= device
    start_services(host, guest)
    # After a reboot, a volume that has another's UUID may come up in that one's place.
    clashing = {failure.get("volume_id") for failure in host.failures if failure["code"] == "uuid_clash"}
    host.found["detaches"] = [each for each in host.found["attached_now"] if each["volume_id"] in clashing]
    host.step = "take_back" if host.found["detaches"] else END


def check_destination(host: FleetHost, guest: Guest) -> None:
    pairs = zip(host.entries, host.found["volumes"], strict=True)
    if host.found["has_server"] and any(entry["needs_login"] for entry in host.entries):
        requests = [_request(host, entry, volume) for entry, volume in pairs if entry["mount"]]
        take_in(host, guest("volume_mount", volumes=requests, state="mountable"))
    host.go_on_to("unmount")


def _request(host: FleetHost, entry: Entry, volume: Json) -> Json:
    keys = ("id", "min_size", "has_source", "is_encrypted", "holds") if entry["mount"] else ("id", "min_size")
    facts = {key: volume[key] for key in keys if key in volume}
    options = host.found.get("earlier_options", {}).get(entry["name"])
    return ({"mount_options": options} if options else {}) | (entry["mount"] or {}) | {"name": entry["name"]} | facts


def _may_mount_shared_volumes(host: FleetHost, guest: Guest) -> bool:
    for entry, volume, sharer in sharers_of([host]):
        if obstacle_in(sharer, is_mounted_here=False) is None:
            continue
        here = guest("volume_device_info", volumes=[{"id": volume["id"], "missing_ok": True}])
        is_mounted_here = take_in(host, here) and bool(here["devices"][0]["mount"])
        if obstacle := obstacle_in(sharer, is_mounted_here=is_mounted_here):
            host.fail(f"mount volume {quoted(entry['name'])}", obstacle)
    return not host.failures


def ask_sharer(hosts: list[FleetHost], name: str, guest: Guest) -> None:
    """`name` is the host that `guest` logs in to. One that doesn't show the disk has given no answer."""
    asked = [(volume, sharer) for _entry, volume, sharer in sharers_of(hosts) if sharer.get("host") == name]
    ids = list(dict.fromkeys(volume["id"] for volume, _sharer in asked))
    result = guest("volume_device_info", volumes=ids, timeout=_TIME_FOR_A_NEW_DISK)
    mounts = {device["volume_id"]: device["mount"] for device in result.get("devices", ())}
    for volume, sharer in asked:
        if volume["id"] in mounts:
            sharer["is_mounted"] = bool(mounts[volume["id"]])
