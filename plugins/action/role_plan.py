# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""An action and not a filter, so that a refusal reaches the user as one sentence."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from ansible.plugins.action import ActionBase

from ..module_utils._engine.report import refusal
from ..module_utils._errors import Failure
from ..module_utils._secrets import masked_result
from ..module_utils._task import say_where
from ..plugin_utils._roles.cleanup import list_orphans
from ..plugin_utils._roles.host import describe
from ..plugin_utils._roles.move import plan_move
from ..plugin_utils._roles.play import Play
from ..plugin_utils._roles.provision import plan_provision
from ..plugin_utils._roles.release import check_detach, plan_release
from ..plugin_utils._roles.snapshot import plan_snapshot


class ActionModule(ActionBase):
    _requires_connection = False

    def run(self, tmp: str | None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        result: dict[str, Any] = super().run(tmp, task_vars)
        is_check = bool(self._task.check_mode)  # the variable ansible_check_mode misses the keyword check_mode
        play = Play(self._task, self._templar, task_vars or {})
        steps: dict[str, Callable[..., Mapping[str, Any]]] = {
            "describe": partial(describe, play=play),
            "provision": plan_provision,
            "release": plan_release,
            "move": plan_move,
            "snapshot": plan_snapshot,
            "detach": check_detach,
            "list_orphans": partial(list_orphans, is_check=is_check),
        }
        step, given = self._task.args["step"], self._task.args["given"]
        try:
            # Before ansible-core 2.19, a template turns null into empty text.
            plan = steps[step](**{name: None if value == "" else value for name, value in given.items()})
        except Failure as failure:
            refused = refusal("start" if step == "describe" else step, failure)
            if place := given.get("found", {}).get("cloud"):
                say_where(refused, place)
            return result | masked_result(refused, play.secrets())
        return {**result, **plan, "is_check": is_check}
