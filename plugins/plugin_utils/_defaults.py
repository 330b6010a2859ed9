# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The `module_defaults` that Ansible doesn't apply by itself, so that a task never slips into another cloud.

Those are openstack.cloud's, and our own for a connection option that the task leaves blank or omits.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from ..module_utils._cloud.options import CONNECTION
from ..module_utils._errors import invalid
from ..module_utils._options import Options, Spec
from ._omit import without_omitted

_NAMESAKES = (
    "volume",
    "volume_info",
    "server_volume",
    "volume_snapshot",
    "volume_snapshot_info",
    "volume_backup",
    "volume_backup_info",
)
# An operator may give these another login, so the roles don't take theirs.
_OTHER_NAMESAKES = (
    "volume_image_metadata",
    "volume_manage",
    "volume_retype",
    "volume_service_info",
    "volume_type",
    "volume_type_access",
    "volume_type_encryption",
    "volume_type_info",
)


@dataclass
class Defaults:
    task: Any
    templar: Any
    omit: str | None
    """Before ansible-core 2.19, this text stands for an omitted value."""
    options: Spec

    def under_arguments(self, module: str) -> dict[str, Any]:
        given = self._without_blanks(self.task.args)
        if not self.task.module_defaults:
            return given
        given = self._over_ours(f"stowage.openstack.{module}", given)
        if self.task._role and self.task._role.get_name().startswith("stowage.openstack."):
            return self._over_peers(_NAMESAKES, CONNECTION, given)
        if module in (*_NAMESAKES, *_OTHER_NAMESAKES):
            return self._over_peers([module], self.options, given)
        peer = "server" if module == "server_boot" else "volume"
        return self._over_peers([peer], [*CONNECTION, "wait", "timeout"], given)

    def under_variables(self, given: dict[str, Any]) -> dict[str, Any]:
        """For a role. All its steps must meet one cloud, and a `wait` or `state` for single tasks would derail them."""
        if not self.task.module_defaults:
            return given
        action = "stowage.openstack.volume"
        given = self._of(action, [*CONNECTION, "timeout", "concurrency"]) | given
        return self._over_peers(_NAMESAKES, CONNECTION, self._over_ours(action, given))

    def _over_peers(self, peers: Collection[str], names: Collection[str], given: dict[str, Any]) -> dict[str, Any]:
        names = {*names} - {*map(self._main_name, given)} | {"cloud", "auth"}
        choices = [self._over(self._of(f"openstack.cloud.{peer}", names), given) for peer in peers]
        first, *others = [choice for choice in choices if choice != given] or [given]
        if any(other.get(name) != first.get(name) for other in others for name in ("cloud", "auth", "region_name")):
            raise invalid("`module_defaults` give openstack.cloud's modules different clouds", "set `stowage_cloud`")
        return first

    def _over_ours(self, action: str, given: dict[str, Any]) -> dict[str, Any]:
        unset = CONNECTION.keys() - map(self._main_name, given)
        if all(_login(given)):  # Ansible may have put a default login beside the task's own.
            inherited = [name for name, each in self._of(action, ("cloud", "auth")).items() if each == given[name]]
            given = {name: each for name, each in given.items() if [name] != inherited}
        return self._over(self._of(action, unset), given)

    def _of(self, action: str, names: Collection[str]) -> dict[str, Any]:
        """As Ansible merges them: the innermost entry of each key counts, and a module's beats its groups'."""
        entries = {key: entry for level in self.task.module_defaults for key, entry in level.items()}
        groups = [f"group/{group}" for group in self.task._parent._play._action_groups.get(action, ())]
        defaults: dict[str, Any] = {}
        for key in (*(key for key in entries if key in groups), action):
            entry = entries.get(key) or {}
            entry = entry if isinstance(entry, Mapping) else self.templar.template(entry)
            wanted = {self._main_name(name): value for name, value in entry.items() if self._main_name(name) in names}
            defaults |= self._without_blanks(without_omitted(self.omit, self.templar.template(wanted)))
        return defaults

    def _over(self, defaults: Options, own: Options) -> dict[str, Any]:
        """The settings for one login never mix into another, or into a dictionary as `cloud`."""
        cloud = own.get("cloud", "")
        is_another = any(mine and mine != theirs for mine, theirs in zip(_login(own), _login(defaults), strict=True))
        if is_another and (any(_login(defaults)) or not isinstance(cloud, str) or "{" in cloud):
            defaults = {name: each for name, each in defaults.items() if name not in CONNECTION or "sdk_log" in name}
        return {**defaults, **own}

    def _main_name(self, typed: str) -> str:
        return next((name for name, option in self.options.items() if typed in option.get("aliases", ())), typed)

    def _without_blanks(self, arguments: Options) -> dict[str, Any]:
        return {
            name: value
            for name, value in arguments.items()
            if self._main_name(name) not in CONNECTION
            or (value.strip() if isinstance(value, str) else value not in (None, {}))
        }


def _login(arguments: Options) -> tuple[Any, Any]:
    """An `auth` with no URL is no login. It only adjusts one, say to another project."""
    auth = arguments.get("auth")
    return arguments.get("cloud"), auth if isinstance(auth, str | Mapping) and "auth_url" in auth else None
