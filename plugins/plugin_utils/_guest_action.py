# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The action of a module that runs in the guest."""

from __future__ import annotations

from typing import Any

from ._module_action import ModuleAction


class GuestAction(ModuleAction):
    """A refusal in the controller has the same keys as a failure in the guest."""

    def run(self, tmp: str | None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        result = super().run(tmp, task_vars)
        for failure in result.get("failures", ()):
            failure.setdefault("volume_id", None)
            result.setdefault("actions", [])
        return result
