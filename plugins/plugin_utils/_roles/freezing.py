# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The guest's half of `snapshot`."""

from __future__ import annotations

from ...module_utils._errors import Code, Failure
from ...module_utils._operations.fleet.host import END, FleetHost
from .guest import Guest, Unreachable
from .variables import Json


def freeze(host: FleetHost, guest: Guest) -> None:
    copies = _frozen(host)
    volumes = [{"id": copy["volume_id"], "name": host.names[copy["volume_id"]]} for copy in copies]
    result = guest("volume_freeze", volumes=volumes, timeout=host.settings.get("snapshot_freeze_timeout"))
    if "failures" in result:
        host.failures += result["failures"]
        host.step = END
        return
    for copy in copies:
        if host.entries[copy["position"]]["mount"] and copy["volume_id"] in result["unmounted"]:
            host.warnings.append(f"Volume {host.label(copy['volume_id'])} should be mounted on {host.name}, but isn't.")
    host.found["freeze_token"], host.step = result["token"], "take"


def _frozen(host: FleetHost) -> list[Json]:
    """One item for each volume, though it may have several schedules."""
    return list({copy["volume_id"]: copy for copy in host.found["copies"] if copy["freezes"]}.values())


def defer(host: FleetHost) -> None:
    """A later play will start this host afresh, and find again whatever is wrong with it."""
    host.step, host.failures, host.warnings, host.remarks = END, [], [], ["follows in the next play"]


def thaw(host: FleetHost, guest: Guest) -> None:
    """Snapshots are kept only if the freeze is known to have lasted, or to have been taken over by Nova."""
    host.step = "keep"
    if not (token := host.found["freeze_token"]):
        return
    try:
        result = guest("volume_freeze", state="thawed", token=token)
    except Unreachable:
        result = {}
    host.failures += result.get("failures", ())
    ended_by = result.get("ended_by")
    if ended_by == "agent" and len(_frozen(host)) > 1:
        host.remarks.append("had each volume frozen by Nova in its own turn, so they are of different instants")
    if ended_by in ("task", "agent"):
        return
    host.found["has_lapsed"] = True
    cause, cure = {
        "timeout": ("the host thawed before the cloud had finished", "raise stowage_snapshot_freeze_timeout"),
        "other": ("something else on the host thawed its filesystems", "find what that was, and run the role again"),
    }.get(str(ended_by), ("the host didn't say whether its freeze held", "check the host, and run the role again"))
    failure = Failure(Code.CANNOT_FREEZE, f"{cause}, so this run's snapshots are deleted and nothing is pruned", cure)
    host.fail("keep the snapshots", failure)
