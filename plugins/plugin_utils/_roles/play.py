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
from .._omit import without_omitted
from .variables import Json, tidied

# What openstack.cloud's inventory plugin calls a cloud that isn't in clouds.yaml.
_NO_NAMES = ("envvars", "defaults")


class Play:
    def __init__(self, task: Any, templar: Any, task_vars: Json) -> None:
        self.task, self.templar, self.task_vars = task, templar, task_vars
        self._manager = task.get_variable_manager()
        self.host: str = task_vars["inventory_hostname"]
        self.variable_names: Iterable[str] = task_vars.keys()
        self.groups: Mapping[str, list[str]] = task_vars["groups"]
        # AWX runs a job's slices as a workflow that has the template's name. Each gets only its share of the hosts.
        self.is_slice = task_vars.get("awx_workflow_job_name", False) == task_vars.get("awx_job_template_name")

    @property
    def is_in_step(self) -> bool:
        """Whether every host finishes a task before any begins the next, so that hosts can be taken together."""
        return str(self.task.get_play().strategy).endswith(("linear", "debug"))

    def on(self, host: str) -> Play:
        """As the same task would see it on another host."""
        other = self._manager._inventory.get_host(host)
        variables = self._manager.get_vars(play=self.task.get_play(), host=other, task=self.task, **self._host_lists)
        return Play(self.task, self.templar.copy_with_new_env(available_variables=variables), variables)

    @property
    def _host_lists(self) -> Json:
        """Without these, Ansible would match the play's pattern against the inventory again for every host."""
        return {"_hosts": self.task_vars["ansible_play_batch"], "_hosts_all": self.task_vars["ansible_play_hosts_all"]}

    def hosts(self, pattern: str | None = None) -> list[str]:
        """Those that match the pattern, or else the play's, whatever `--limit` and `serial` leave of them."""
        chosen = pattern or self.templar.template(self.task.get_play().hosts)
        hosts = self._manager._inventory.get_hosts(chosen, ignore_limits=True, ignore_restrictions=True)
        return [host.name for host in hosts]

    def unmatched(self, pattern: str) -> list[str]:
        """The parts of a host pattern that name no host and no group."""
        parts = (part.lstrip("!&") for part in split_host_pattern(pattern))
        return [part for part in parts if part and part not in self.groups and not self.hosts(part)]

    def server_of(self, host: str) -> str:
        """Its `stowage_server`, or the id from openstack.cloud's inventory plugin, or its name."""
        variables = self.task_vars
        if host != self.host:  # only the inventory counts, since the play's variables describe this host
            variables = variables["hostvars"][host] if host in self.groups["all"] else {}
        given = self.values(["stowage_server"]) if host == self.host else variables
        named = tidied(SETTING, given.get("stowage_server"), "stowage_server")
        return str(named or self._from_the_plugin(variables, "id") or host)

    def place(self) -> tuple[str | None, str | None]:
        """The cloud and the region in which openstack.cloud's inventory plugin found this host's server."""
        cloud = self._from_the_plugin(self.task_vars, "cloud")
        if not cloud or self.server_of(self.host) != self._from_the_plugin(self.task_vars, "id"):
            return None, None
        if not isinstance(cloud, Mapping):  # before openstack.cloud 2.0
            cloud = {"name": cloud, "region": self._from_the_plugin(self.task_vars, "region")}
        return None if cloud.get("name") in _NO_NAMES else cloud.get("name"), cloud.get("region")

    def _from_the_plugin(self, variables: Mapping[str, Any], key: str) -> Any:
        facts = variables.get("openstack")
        return self.templar.template(facts[key]) if isinstance(facts, Mapping) and facts.get(key) else None

    def values(self, names: Iterable[str]) -> Json:
        """Those of the variables that are defined."""
        values: Json = {}
        for name in self.task_vars.keys() & names:
            try:
                values |= self.templar.template({name: self.task_vars[name]})
            except AnsibleError as error:
                # Ansible's words may quote a password.
                cure = "check the templates in it" if name == "stowage_cloud" else error.message[:200].rstrip(".")
                raise invalid(f"`{name}` can't be templated", cure) from None
        return dict(without_omitted(self.task_vars.get("omit"), values))

    def secrets(self) -> list[str]:
        try:
            return secrets_in({"cloud": self.values(["stowage_cloud"]).get("stowage_cloud")})
        except Failure:
            return []

    def once(self, key: object, work_out: Callable[[], Json]) -> Json:
        """One host works it out for all that run this task. `run_once` can't do that under `host_pinned`."""
        name = hashlib.sha256(json.dumps([self.task._uuid, key]).encode()).hexdigest()
        path = Path(constants.DEFAULT_LOCAL_TMP, f"stowage-{name}")  # type: ignore[attr-defined]
        with path.open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not path.read_text():
                path.write_text(json.dumps(work_out()))
            return dict(json.loads(path.read_text()))
