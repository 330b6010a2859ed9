# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""`stowage_devices`, as far as the cloud knows it."""

from __future__ import annotations

from ...module_utils._guest.discovery import describe_device
from ...module_utils._operations.fleet.host import END, FleetHost


def note_devices(host: FleetHost) -> None:
    """For a host that waits for the step `mount`. If it has nothing to do in its guest, that ends it."""
    host.found["devices"] = {
        entry["name"]: describe_device(volume["id"], None) | {"size": volume["min_size"], "mount": None, "fstype": None}
        for entry, volume in zip(host.entries, host.found["volumes"], strict=True)
    }
    needs_login = any(entry["needs_login"] for entry in host.entries) or host.settings.get("restore_services")
    if not (host.found["has_server"] and needs_login):
        host.step = END
