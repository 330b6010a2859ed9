# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""AnsibleModule in, exit_json or fail_json out, for the modules that run in the guest."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from .._errors import Code, Failure
from .._options import refuse_repeats
from .outcome import Outcome


def run_and_exit(module: AnsibleModule, goal: str, job: Callable[[Outcome], dict[str, Any]]) -> None:
    """`goal` completes "Can't ...", should the job fail."""
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # commands inherit it, and none may wait for an answer
    outcome = Outcome(module)
    try:
        refuse_repeats(f"volume {volume['id']}" for volume in module.params["volumes"] or () if volume["id"])
        result = job(outcome)
    except (Failure, OSError) as error:
        failure = error if isinstance(error, Failure) else Failure(Code.OS_ERROR, f"the host refused: {error}")
        entry: dict[str, Any] = failure.entry(goal) | {"volume_id": failure.volume_id or None}
        result = {"msg": entry["msg"], "failures": [entry], "actions": outcome.actions}
    for warning in dict.fromkeys(outcome.warnings):
        module.warn(warning)
    if outcome.backup_file:
        result["backup_file"] = outcome.backup_file
    if "failures" in result:
        module.fail_json(changed=outcome.changed, **result)
    if outcome.changed and module._diff:
        result["diff"] = outcome.diff()
    module.exit_json(changed=outcome.changed, **result)


def require_root() -> None:
    if os.geteuid() != 0:
        raise Failure(Code.NEEDS_ROOT, "working on a host's filesystems takes root")
