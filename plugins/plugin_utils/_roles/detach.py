# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The playbook `detach`."""

from __future__ import annotations

from ...module_utils._errors import listed, quoted
from ...module_utils._operations.lookup import not_found
from .host import Host
from .variables import Json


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
