# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The role `provision`, once its volumes exist."""

from __future__ import annotations

from itertools import zip_longest

from ...module_utils._errors import invalid, quoted
from ...module_utils._guest.discovery import describe_device
from ...module_utils._operations.lookup import not_found
from .description import Entry
from .host import Host
from .variables import Json


def plan_provision(host: Host, found: Json) -> Json:
    """`found` has the volumes in the entries' order. Check mode leaves out one that it can't find or create."""
    pairs = []
    for entry, volume in zip_longest(host["entries"], found["volumes"]):
        if volume is None:
            raise not_found("volume", entry["name"], "check the name, or give a `size` or a source to create it")
        pairs.append((entry, volume))
    return {
        # In check mode a new volume has no id yet.
        "attachments": [entry["attachment"] | {"volume": volume["id"] or entry["name"]} for entry, volume in pairs],
        "mounts": {entry["name"]: mount_request(entry, volume) for entry, volume in pairs if entry["mount"]},
        "raw": {entry["name"]: _disk(volume) for entry, volume in pairs if entry["needs_login"] and not entry["mount"]},
        "devices": {entry["name"]: _device(volume) for entry, volume in pairs},
    }


def mount_request(entry: Entry, volume: Json) -> Json:
    if volume["is_multiattach"] and not entry["mount_shared"]:
        raise invalid(
            f"volume {quoted(entry['name'])} is multiattach, and two servers that mount it would ruin its filesystem",
            "leave out its `mount`, or set `mount_shared` on the one host that is to mount it",
        )
    # A blank encrypted volume reads as noise, not as zeros.
    defaults = {"format": "no_signature"} if volume.get("is_encrypted") else {}
    return defaults | (entry["mount"] or {}) | _disk(volume)


def _disk(volume: Json) -> Json:
    return {"id": volume["id"], "min_size": volume["size"]}


def _device(volume: Json) -> Json:
    return describe_device(volume["id"], None) | {"size": volume["size"], "mount": None, "fstype": None}
