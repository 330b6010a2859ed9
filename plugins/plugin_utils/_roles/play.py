# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""What a task can learn of its play: the variables of its own host and of the others, and the inventory."""

from __future__ import annotations

import fcntl
import hashlib
import json
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from ansible import constants
from ansible.errors import AnsibleError
from ansible.inventory.manager import split_host_pattern

from ...module_utils._errors import Failure, invalid
from ...module_utils._option_types import SETTING
from ...module_utils._secrets import secrets_in
from .variables import Json, tidied


class Play:
    def __init__(self, task: Any, templar: Any, task_vars: Json) -> None:
        self._task, self._templar, self._task_vars = task, templar, task_vars
        self._manager = task.get_variable_manager()
        self.host: str = task_vars["inventory_hostname"]
        self.variable_names: Iterable[str] = task_vars.keys()
        self.groups: Mapping[str, list[str]] = task_vars["groups"]
        # AWX runs a job's slices as a workflow that has the template's name. Each gets only its share of the hosts.
        self.is_slice = task_vars.get("awx_workflow_job_name", False) == task_vars.get("awx_job_template_name")

    def hosts(self, pattern: str | None = None) -> list[str]:
        """Those that match the pattern, or else the play's, whatever `--limit` and `serial` leave of them."""
        chosen = pattern or self._templar.template(self._task.get_play().hosts)
        hosts = self._manager._inventory.get_hosts(chosen, ignore_limits=True, ignore_restrictions=True)
        return [host.name for host in hosts]

    def unmatched(self, pattern: str) -> list[str]:
        """The parts of a host pattern that name no host and no group."""
        parts = (part.lstrip("!&") for part in split_host_pattern(pattern))
        return [part for part in parts if part and part not in self.groups and not self.hosts(part)]

    def server_of(self, host: str) -> str:
        """Its `stowage_server`, or the id from openstack.cloud's inventory plugin, or its name."""
        variables = self._task_vars
        if host != self.host:  # only the inventory counts, since the play's variables describe this host
            variables = variables["hostvars"][host] if host in self.groups["all"] else {}
        facts = variables.get("openstack")
        plugin_id = self._templar.template(facts.get("id")) if isinstance(facts, Mapping) else None
        given = self.values(["stowage_server"]) if host == self.host else variables
        return str(tidied(SETTING, given.get("stowage_server"), "stowage_server") or plugin_id or host)

    def values(self, names: Iterable[str], host: str | None = None) -> Json:
        """Those of the variables that are defined, as this task sees them here or on another host."""
        variables = self._task_vars
        if host:
            other = self._manager._inventory.get_host(host)
            variables = self._manager.get_vars(play=self._task.get_play(), host=other, task=self._task)
        templar = self._templar.copy_with_new_env(available_variables=variables)
        values: Json = {}
        for name in variables.keys() & names:
            try:
                values |= templar.template({name: variables[name]})
            except AnsibleError as error:
                # Ansible's words may quote a password.
                cure = "check the templates in it" if name == "stowage_cloud" else error.message[:200].rstrip(".")
                raise invalid(f"`{name}` can't be templated", cure) from None
        return dict(_without(variables.get("omit"), values))

    def secrets(self) -> list[str]:
        try:
            return secrets_in({"cloud": self.values(["stowage_cloud"]).get("stowage_cloud")})
        except Failure:
            return []

    def once(self, key: object, work_out: Callable[[], Json]) -> Json:
        """One host works it out for all that run this task. `run_once` can't do that under `host_pinned`."""
        name = hashlib.sha256(json.dumps([self._task._uuid, key]).encode()).hexdigest()
        path = Path(constants.DEFAULT_LOCAL_TMP, f"stowage-{name}")  # type: ignore[attr-defined]
        with path.open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not path.read_text():
                path.write_text(json.dumps(work_out()))
            return dict(json.loads(path.read_text()))


def _without(omit: str | None, value: Any) -> Any:
    """Before ansible-core 2.19, `omit` is a text that only a task's arguments lose."""
    if omit and isinstance(value, Mapping):
        return {key: _without(omit, each) for key, each in value.items() if each != omit}
    if omit and isinstance(value, list):
        return [_without(omit, each) for each in value if each != omit]
    return value
