# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""An action and not a filter, so that a refusal reaches the user as one sentence."""

from __future__ import annotations

from typing import Any

from ansible.plugins.action import ActionBase

from ..module_utils._guest.errors import GuestError
from ..plugin_utils._roles.steps import work_out


class ActionModule(ActionBase):
    _requires_connection = False

    def run(self, tmp: str | None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        result: dict[str, Any] = super().run(tmp, task_vars)
        try:
            plan = work_out(self._task.args["step"], **self._task.args["given"])
        except GuestError as error:
            return result | {"failed": True, "msg": str(error), "failures": [{"code": error.code, "msg": str(error)}]}
        # The variable ansible_check_mode misses the keyword check_mode.
        return {**result, **plan, "is_check": bool(self._task.check_mode)}
