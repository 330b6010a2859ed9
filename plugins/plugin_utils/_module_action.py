# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""An action that checks a task's arguments in the controller, and then runs the module of its own name."""

from __future__ import annotations

from typing import Any, ClassVar

from ansible.plugins.action import ActionBase
from ansible.utils.display import Display

from ..module_utils._engine.report import refusal
from ..module_utils._errors import Failure
from ..module_utils._option_types import Option
from ._arguments import read_arguments


class ModuleAction(ActionBase):
    goal: ClassVar[str]
    """Completes "Can't ...", for a task whose arguments are refused."""
    spec: ClassVar[Option]
    _supports_async = True

    def run(self, tmp: str | None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        result: dict[str, Any] = super().run(tmp, task_vars)
        try:
            arguments, _options, warnings = read_arguments(self.spec, self._task.args, is_check=self._task.check_mode)
        except Failure as failure:
            return result | refusal(self.goal, failure)
        for warning in warnings:
            Display().warning(warning)
        return result | self._run_as_module(arguments, task_vars)

    def _run_as_module(self, arguments: dict[str, Any], task_vars: dict[str, Any] | None) -> dict[str, Any]:
        is_wrapped = self._task.async_val and not self._connection.has_native_async
        result: dict[str, Any] = self._execute_module(module_args=arguments, task_vars=task_vars, wrap_async=is_wrapped)
        if not is_wrapped:
            self._remove_tmp_path(self._connection._shell.tmpdir)  # type: ignore[no-untyped-call]
        return result
