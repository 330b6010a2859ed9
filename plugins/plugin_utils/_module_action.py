# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""An action that checks a task's arguments in the controller, and then runs the module of its own name."""

from __future__ import annotations

from typing import ClassVar

from ansible.plugins.action import ActionBase
from ansible.utils.display import Display

from ..module_utils._cloud.wire import Json
from ..module_utils._engine.report import refusal
from ..module_utils._errors import Failure
from ..module_utils._option_types import Option
from ..module_utils._secrets import masked_result, secrets_in
from ._arguments import read_arguments


class ModuleAction(ActionBase):
    goal: ClassVar[str]
    """Completes "Can't ...", for a task whose arguments are refused."""
    spec: ClassVar[Option]
    _supports_async = True

    def run(self, tmp: str | None = None, task_vars: Json | None = None) -> Json:
        result: Json = super().run(tmp, task_vars)
        task_vars, given = task_vars or {}, self._task.args
        try:
            given = self._given(task_vars)
            arguments, options, warnings = read_arguments(self.spec, given, is_check=self._task.check_mode)
        except Failure as failure:
            return result | masked_result(refusal(self.goal, failure), secrets_in(given))
        for warning in warnings:
            Display().warning(warning)
        return result | self._perform(arguments, options, task_vars)

    def _given(self, task_vars: Json) -> Json:
        return dict(self._task.args)

    def _perform(self, arguments: Json, options: Json, task_vars: Json) -> Json:
        is_wrapped = self._task.async_val and not self._connection.has_native_async
        result: Json = self._execute_module(module_args=arguments, task_vars=task_vars, wrap_async=is_wrapped)
        if not is_wrapped:
            self._remove_tmp_path(self._connection._shell.tmpdir)  # type: ignore[no-untyped-call]
        return result
