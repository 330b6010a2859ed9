# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs an operation inside the controller when that makes no difference but speed, and otherwise as a module.

Ansible imports this file before it forks, so openstacksdk is imported once a run instead of once a task.
"""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, ClassVar

from ansible import constants
from ansible.plugins.action import ActionBase
from ansible.utils.display import Display

from ..module_utils._cloud.config import HAS_SDK, load_login_plugins
from ..module_utils._engine.report import refusal
from ..module_utils._errors import Failure
from ..module_utils._masking import masked
from ..module_utils._operations.operation import Operation
from ..module_utils._secrets import secrets_in
from ..module_utils._task import perform
from ._arguments import read_arguments
from ._sessions import shared_session

_OWN_PLAYBOOKS = (Path(__file__).parents[2] / "playbooks").resolve()

load_login_plugins()
# Else each fork copies, and the controller's exit sweeps, the many objects that the SDK keeps for good.
gc.freeze()


class CloudAction(ActionBase):
    operation: ClassVar[Operation]
    _supports_async = True

    def run(self, tmp: str | None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        result: dict[str, Any] = super().run(tmp, task_vars)
        secrets = secrets_in(self._task.args)
        try:
            arguments, options, warnings = read_arguments(
                self.operation.spec, self._task.args, is_check=self._task.check_mode
            )
        except Failure as failure:
            return result | masked(refusal(self.operation.goal, failure), secrets)
        for warning in warnings:
            Display().warning(warning)
        if obstacle := self._obstacle(task_vars or {}):
            Display().vvv(f"{self._task.action} runs as a module because {obstacle}")
            return result | self._run_as_module(arguments, task_vars)
        secrets |= secrets_in(options)
        return result | masked(self._run_here(options, secrets), secrets)

    def _obstacle(self, task_vars: dict[str, Any]) -> str | None:
        obstacles = {
            "the connection isn't local": self._connection.transport != "local",
            "it uses become": self._connection.become,
            "it is async": self._task.async_val,
            "it sets environment": any(self._task.environment or ()),
            "macOS can't look up proxies in a forked process": sys.platform == "darwin",
            "the controller has no openstacksdk": not HAS_SDK,
            "it has another interpreter": self._interpreter(task_vars) not in (None, sys.executable),
        }
        return next((obstacle for obstacle, holds in obstacles.items() if holds), None)

    def _interpreter(self, task_vars: dict[str, Any]) -> str | None:
        """The Python that the user chose. None leaves the choice open, and the controller's is a good one."""
        if self._task.delegate_to:
            task_vars = task_vars.get("ansible_delegated_vars", {}).get(self._task.delegate_to, {})
        chosen = self._templar.template(constants.config.get_config_value("INTERPRETER_PYTHON", variables=task_vars))
        return None if not chosen or chosen.startswith("auto") else str(chosen)

    def _run_as_module(self, arguments: dict[str, Any], task_vars: dict[str, Any] | None) -> dict[str, Any]:
        is_wrapped = self._task.async_val and not self._connection.has_native_async
        result: dict[str, Any] = self._execute_module(module_args=arguments, task_vars=task_vars, wrap_async=is_wrapped)
        if not is_wrapped:
            self._remove_tmp_path(self._connection._shell.tmpdir)  # type: ignore[no-untyped-call]
        return result

    def _run_here(self, options: Mapping[str, Any], secrets: set[str]) -> dict[str, Any]:
        # A local module would run in the playbook's directory, and look for clouds.yaml and certificates there.
        # Nobody keeps those among the collection's own playbooks, so these stay where the command started.
        former, playbook_dir = Path.cwd(), Path(self._loader.get_basedir()).resolve()
        os.chdir(former if playbook_dir == _OWN_PLAYBOOKS else playbook_dir)
        try:
            result, warnings = perform(
                self.operation,
                options,
                is_check=bool(self._task.check_mode),
                wants_diff=bool(self._task.diff),
                open_session=shared_session,
                show_progress=self._progress_display(secrets),
            )
        finally:
            os.chdir(former)
        return result | ({"warnings": warnings} if warnings else {})

    def _progress_display(self, secrets: set[str]) -> Callable[[str], None] | None:
        if self._task.no_log:
            return None
        # On stderr, so that a callback's JSON on stdout stays whole.
        return lambda text: Display().display(masked(f"{self._task.action}: {text}", secrets), stderr=True)
