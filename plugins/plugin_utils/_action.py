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
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any, ClassVar

from ansible.utils.display import Display

from ..module_utils._cloud.config import HAS_SDK, load_login_plugins
from ..module_utils._cloud.wire import Json
from ..module_utils._operations.operation import Operation
from ..module_utils._secrets import SHORTEST_DISTINCT, masked, sealed, secrets_in
from ..module_utils._task import perform
from ._defaults import Defaults
from ._module_action import ModuleAction
from ._previews import earlier_removals, hand_on_removals
from ._sessions import shared_session

_OWN_PLAYBOOKS = (Path(__file__).parents[2] / "playbooks").resolve()

load_login_plugins()
# Else each fork copies, and the controller's exit sweeps, the many objects that the SDK keeps for good.
gc.freeze()


def register_with_ansible(secrets: list[str]) -> None:
    """From 2.22 on, Ansible can also mask what it prints by itself, such as the playbook's line of a failed task."""
    with suppress(ImportError):
        register = import_module("ansible.module_utils.secrets").register_secrets
        register(secret for secret in secrets if len(secret) >= SHORTEST_DISTINCT)


class CloudAction(ModuleAction):
    operation: ClassVar[Operation]

    def __init_subclass__(cls) -> None:
        cls.goal, cls.spec = cls.operation.goal, cls.operation.spec

    def _given(self, task_vars: Json) -> Json:
        defaults = Defaults(self._task, self._templar, task_vars.get("omit"), self.spec["options"])
        given = defaults.under_arguments(module=type(self).__module__.rpartition(".")[2])
        register_with_ansible(secrets_in(given))
        return given

    def _perform(self, arguments: Json, options: Json, task_vars: Json) -> Json:
        is_preview = bool(self._task.check_mode and task_vars.get("ansible_check_mode"))
        removed = earlier_removals() if is_preview else []
        # Both paths look for clouds.yaml and certificates in Ansible's base directory, which is the playbook's.
        # Nobody keeps those among the collection's own playbooks, so these stay where the command started.
        playbook_dir = self._loader.get_basedir()
        if Path(playbook_dir).resolve() == _OWN_PLAYBOOKS:
            self._loader.set_basedir(str(Path.cwd()))
        try:
            if obstacle := self._obstacle(task_vars):
                Display().vvv(f"{self._task.action} runs as a module because {obstacle}")
                self._prepare_local_module(task_vars)
                result = super()._perform(self._sealed(arguments, options, removed), options, task_vars)
            else:
                result = self._run_here(options, removed)
        finally:
            self._loader.set_basedir(playbook_dir)
        return hand_on_removals(result, is_preview=is_preview)

    def _obstacle(self, task_vars: Json) -> str | None:
        obstacles = {
            "the connection isn't local": self._connection.transport != "local",
            "it uses become": self._connection.become,
            "it is async": self._task.async_val,
            "it sets environment": any(self._task.environment or ()),
            "macOS can't look up proxies in a forked process": sys.platform == "darwin",
            "the controller has no openstacksdk": not HAS_SDK,
            "it has another interpreter": self._interpreter(task_vars) != sys.executable,
        }
        return next((obstacle for obstacle, holds in obstacles.items() if holds), None)

    def _host_vars(self, task_vars: Json) -> Any:
        delegate = self._task.delegate_to
        return task_vars.get("ansible_delegated_vars", {}).get(delegate, {}) if delegate else task_vars

    def _interpreter(self, task_vars: Json) -> str:
        """Only the variable chooses another Python. `interpreter_python` in ansible.cfg is meant for remote hosts."""
        chosen = self._templar.template(self._host_vars(task_vars).get("ansible_python_interpreter") or "auto")
        return sys.executable if chosen.startswith("auto") else str(chosen)

    def _prepare_local_module(self, task_vars: Json) -> None:
        if self._connection.transport != "local":
            return
        if HAS_SDK:
            self._host_vars(task_vars)["ansible_python_interpreter"] = self._interpreter(task_vars)
        if not self._connection.become:  # Else the login is in a file, which a killed run leaves behind.
            self._connection.set_option("pipelining", True)

    def _sealed(self, arguments: Json, options: Json, removed: list[str]) -> Json:
        """Whatever holds a secret travels inside `cloud`, which Ansible neither shows nor logs."""
        spec = self.spec["options"]
        shown = masked(
            {name: each for name, each in arguments.items() if not spec[name].get("no_log")}, secrets_in(options)
        )
        hidden = {name: options[name] for name, each in arguments.items() if shown.get(name) != each}
        cloud = sealed({"cloud": None, "removed": removed} | hidden)
        register_with_ansible([cloud])  # Else the module sends it back as a new secret, and async stores that.
        return {name: each for name, each in shown.items() if name not in hidden or "choices" not in spec[name]} | {
            "cloud": cloud
        }

    def _run_here(self, options: Json, removed: list[str]) -> Json:
        former = Path.cwd()
        os.chdir(self._loader.get_basedir())
        try:
            result, warnings = perform(
                self.operation,
                options,
                is_check=bool(self._task.check_mode),
                wants_diff=bool(self._task.diff),
                removed=removed,
                open_session=shared_session,
                show_progress=None if self._task.no_log else self._show_progress,
            )
        finally:
            os.chdir(former)
        return result | ({"warnings": warnings} if warnings else {})

    def _show_progress(self, text: str) -> None:
        # On stderr, so that a callback's JSON on stdout stays whole.
        Display().display(f"{self._task.action}: {text}", stderr=True)
