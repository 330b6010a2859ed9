# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The guest's half of `verify`: the user's command, on each scratch volume."""

from __future__ import annotations

from ...module_utils._engine.context import TIME_TO_MOVE_DATA
from ...module_utils._errors import Code, Failure, quoted
from ...module_utils._guest.content import Content
from ...module_utils._guest.content_plan import choose_filesystem
from ...module_utils._guest.wish import wish_from
from ...module_utils._operations.fleet.host import Entry, FleetHost
from .guest import Guest, Unreachable
from .variables import Json

_DIRECTORY = "/run/stowage-verify"
# Nothing is pasted into this. In a mount namespace of its own, the mount ends with the command, however that ends.
_MOUNT_AND_RUN = """set -e
udevadm settle || true
mkdir -p "$STOWAGE_MOUNT"
mount -t "$1" -o "$2" "$3" "$STOWAGE_MOUNT"
cd "$STOWAGE_MOUNT"
exec sh -c "$4"
"""
_TIMED_OUT = 124  # the exit status of timeout(1)


def examine(host: FleetHost, guest: Guest) -> None:
    """Whatever happens here, the next step removes the scratch volumes."""
    host.step = "clear_scratch"
    for trial in (trial for trial in host.found["trials"] if trial["has_passed"]):
        entry = host.entries[trial["position"]]
        try:
            _run_command(host, guest, entry, trial)
        except (Failure, Unreachable) as error:
            trial["has_passed"] = False
            unreached = Failure(Code.NEEDS_A_PERSON, f"{host.settings['verify_host']} can't be reached ({error})")
            goal = f"verify backup {quoted(trial['backup_name'])} of {quoted(entry['name'])}"
            host.fail(goal, error if isinstance(error, Failure) else unreached)


def _run_command(host: FleetHost, guest: Guest, entry: Entry, trial: Json) -> None:
    timeout = host.settings.get("timeout")
    found = guest("volume_device_info", volumes=[trial["volume_id"]], timeout=timeout)
    if "failures" in found:
        raise Failure(Code.DISK_NOT_FOUND, found["failures"][0]["msg"].rstrip("."))
    limit = timeout or TIME_TO_MOVE_DATA
    words = command_line(host.settings["verify_command"], entry, found["devices"][0], trial["backup_id"])
    result = guest("ansible.builtin.command", argv=["timeout", str(limit), *words], expand_argument_vars=False)
    if "failures" in result or result["rc"]:
        output = " ".join(str(result.get("stderr") or result.get("stdout") or result.get("msg")).split())[-300:]
        ending = f"ran for over {limit} s" if result.get("rc") == _TIMED_OUT else f"ended with {result.get('rc')}"
        cure = "if the command is right, take a new backup now and don't rely on this one"
        raise Failure(Code.COMMAND_FAILED, f"`stowage_verify_command` {ending} ({output.rstrip('.')})", cure)


def command_line(command: str, entry: Entry, device: Json, backup_id: str) -> list[str]:
    """A raw entry that shows no filesystem is left to the command as a device."""
    facts = {"VOLUME": entry["name"], "BACKUP": backup_id, "DEVICE": device["path"]}
    environment = ["env", *(f"STOWAGE_{name}={value}" for name, value in facts.items())]
    wish = wish_from(entry["mount"] or {})
    try:
        partition, fstype = choose_filesystem(wish, Content.from_holds(device["holds"]), None)
    except Failure as failure:
        if entry["mount"]:
            raise Failure(failure.code, failure.cause, "take a new backup now, and don't rely on this one") from None
        partition, fstype = 0, ""
    if fstype in ("", "swap"):
        return [*environment, "sh", "-c", command]
    path = f"{device['path']}-part{partition}" if partition else device["path"]
    options = "ro,nosuid,nodev,nouuid" if fstype == "xfs" else "ro,nosuid,nodev"
    script = ["sh", "-c", _MOUNT_AND_RUN, "sh", fstype, options, path, command]
    return [*environment, f"STOWAGE_MOUNT={_DIRECTORY}", "unshare", "--mount", "--propagation", "private", *script]
