# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""AnsibleModule in, exit_json or fail_json out, for the modules that run in the guest."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Mapping
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from . import options
from .errors import GuestError
from .outcome import Outcome

_DEFAULT_TIMEOUT = 60


def run(module: AnsibleModule, job: Callable[[AnsibleModule, Outcome], dict[str, Any]]) -> None:
    outcome = Outcome(module.check_mode)
    try:
        result = job(module, outcome)
    except (GuestError, OSError) as error:
        known = error if isinstance(error, GuestError) else GuestError("os_error", f"The host refused: {error}.")
        failure = {"code": known.code, "msg": str(known), "volume_id": known.volume_id}
        module.fail_json(msg=str(known), failures=[failure], changed=outcome.changed, actions=outcome.actions)
    for warning in outcome.warnings:
        module.warn(warning)
    if outcome.changed and module._diff:
        result["diff"] = outcome.diff()
    module.exit_json(changed=outcome.changed, **result)


def require_root() -> None:
    if os.geteuid() != 0:
        raise GuestError("needs_root", "Working on a host's filesystems takes root; set become: true.")


def timeout(module: AnsibleModule, least: int = 0) -> int:
    seconds = options.whole_number(module.params["timeout"], "timeout", least)
    return _DEFAULT_TIMEOUT if seconds is None else seconds


def volumes(module: AnsibleModule, keys: Collection[str] = ()) -> list[dict[str, Any]]:
    """The option `volumes` as dicts with a checked `id`, which in check mode is None for a volume yet to be made."""
    entries = []
    for given in module.params["volumes"] or ():
        if isinstance(given, str) and not given.strip():
            continue
        entry = dict(given) if isinstance(given, Mapping) else {"id": given}
        options.check_keys(entry, {"id", *keys}, "An entry of volumes")
        is_planned = module.check_mode and options.is_unset(entry.get("id"))
        entries.append(entry | {"id": None if is_planned else options.volume_id(entry.get("id"))})
    ids = [entry["id"] for entry in entries if entry["id"]]
    if len(set(ids)) < len(ids):
        raise options.invalid(f"volumes has {max(ids, key=ids.count)} more than once; list each volume once.")
    return entries
