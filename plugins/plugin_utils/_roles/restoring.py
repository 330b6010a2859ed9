# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The guest's half of `restore`."""

from __future__ import annotations

from ...module_utils._errors import Code, Failure, quoted
from ...module_utils._operations.fleet.host import FleetHost
from .guest import Guest
from .unmounting import note_options, release_requests, unmount_or_fail

_HINT = " If that is a service, name it in `stowage_restore_services`."


def rehearse(host: FleetHost, guest: Guest) -> None:
    """Finds out, before anything is made, whether the old volumes can be unmounted and the new ones mounted."""
    services, requests = host.settings.get("restore_services", ()), release_requests(host)
    held = {each["position"] for each in host.found["detaches"]}
    entries = [host.entries[each["position"]] for each in host.found["replacements"] if each["position"] not in held]
    fresh = [entry["mount"] | {"id": None, "name": entry["name"]} for entry in entries if entry["mount"]]
    results = []
    if requests:  # what keeps a mount busy may be one of the services
        results.append(
            guest("volume_mount", is_rehearsal=True, volumes=requests, state="released", strict=not services)
        )
    if fresh and host.found["has_server"]:
        results.append(guest("volume_mount", is_rehearsal=True, volumes=fresh, state="mountable", strict=True))
    for failure in (failure for result in results for failure in result.get("failures", ())):
        host.failures.append(failure | {"msg": failure["msg"] + (_HINT if failure["code"] == "busy" else "")})
    if host.found["has_server"]:
        _set_services(host, guest, "stopped", is_rehearsal=True)
    host.go_on_to("stage")


def make_way(host: FleetHost, guest: Guest) -> None:
    """The outage begins here. If the old volumes can't be unmounted, they go back into service."""
    del host.found["sets"]
    note_options(host, guest)
    _set_services(host, guest, "stopped")
    if not host.failures:
        unmount_or_fail(host, guest)
    if host.failures:
        _set_services(host, guest, "started")
    host.go_on_to("swap")


def start_services(host: FleetHost, guest: Guest) -> None:
    """After the mounts, also where an earlier run did all the rest."""
    if not host.failures:
        _set_services(host, guest, "started")


def _set_services(host: FleetHost, guest: Guest, state: str, *, is_rehearsal: bool = False) -> None:
    """They stop in the order of the list, and start in the opposite one."""
    services = host.settings.get("restore_services", [])
    for name in services if state == "stopped" else reversed(services):
        result = guest("ansible.builtin.systemd_service", is_rehearsal=is_rehearsal, name=name, state=state)
        if "failures" in result:
            cause = result["failures"][0]["msg"].rstrip(". :")
            failure = Failure(Code.COMMAND_FAILED, cause, "check `stowage_restore_services` and the service's log")
            host.fail(f"{'stop' if state == 'stopped' else 'start'} service {quoted(name)}", failure)
        elif result.get("changed") and not is_rehearsal:
            host.actions.append(f"{state} {name}")
