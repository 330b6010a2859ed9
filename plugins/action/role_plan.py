# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""An action and not a filter, so that a refusal reaches the user as one sentence."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from ansible.plugins.action import ActionBase

from ..module_utils._engine.report import refusal, say_where
from ..module_utils._errors import Failure
from ..module_utils._operations.fleet.host import END, FleetHost
from ..module_utils._secrets import masked, masked_result
from ..plugin_utils._roles.board import Card, cards_in_reach
from ..plugin_utils._roles.cleanup import list_orphans
from ..plugin_utils._roles.detach import check_detach
from ..plugin_utils._roles.host import FIRST_STEPS, describe, describe_for_the_fleet, settings_of
from ..plugin_utils._roles.plan_table import plan_report, plan_verdict
from ..plugin_utils._roles.play import Play
from ..plugin_utils._roles.route import cloud_arguments
from ..plugin_utils._roles.telling import line_for
from ..plugin_utils._roles.variables import Json
from ..plugin_utils._vault import deposit


class ActionModule(ActionBase):
    _requires_connection = False

    def run(self, tmp: str | None = None, task_vars: Json | None = None) -> Json:
        result: Json = super().run(tmp, task_vars)
        is_check = bool(self._task.check_mode)  # the variable ansible_check_mode misses the keyword check_mode
        play = Play(self._task, self._templar, task_vars or {})
        steps: dict[str, Callable[..., Mapping[str, Any]]] = {
            "describe": partial(self._describe, play),
            "describe_all": partial(self._describe_all, play),
            "summary": partial(self._summary, play),
            "plan_report": lambda: plan_report([card.host for card in cards_in_reach(play.task_vars)]),
            "plan_verdict": lambda: plan_verdict([card.host for card in cards_in_reach(play.task_vars)]),
            "detach": check_detach,
            "list_orphans": partial(list_orphans, is_check=is_check),
        }
        step, given = self._task.args["step"], self._task.args.get("given", {})
        try:
            # Before ansible-core 2.19, a template turns null into empty text.
            plan = steps[step](**{name: None if value == "" else value for name, value in given.items()})
        except Failure as failure:
            refused = refusal("start" if step == "describe" else step, failure)
            if place := given.get("found", {}).get("cloud"):
                say_where(refused, place)
            return result | masked_result(refused, play.secrets())
        return {**result, **plan}

    def _describe(self, play: Play) -> Mapping[str, Any]:
        # As an argument, it would cost each host the compiling of a template.
        job = self._templar.template(play.task_vars["_common_job"])
        if job not in FIRST_STEPS:
            return describe(job, play)
        card = self._card_for(job, play)
        card.save()
        source = card.host.settings.get("move_from") or card.host.settings.get("verify_host", play.host)
        return {"run": card.run, "is_together": play.is_in_step, "source": source}

    def _describe_all(self, play: Play, job: str) -> Json:
        """For a playbook that logs in nowhere, and so needs no task on each host."""
        for name in play.task_vars["ansible_play_batch"]:
            other = play.on(name)
            try:
                card = self._card_for(job, other)
            except Failure as failure:
                failures = masked_result(refusal("start", failure), other.secrets())["failures"]
                card = Card(self._task._uuid, FleetHost(name, END, name, [], failures=failures))
            card.save()
        return {"run": self._task._uuid, "is_together": True}

    def _card_for(self, job: str, play: Play) -> Card:
        settings = settings_of(job, play)
        environment: Json = {}
        self._compute_environment_string(environment)  # type: ignore[no-untyped-call]
        is_whole_playbook = bool(play.task_vars.get("_common_is_whole_playbook"))
        route = {
            "arguments": cloud_arguments(play, settings) | {"is_whole_playbook": is_whole_playbook},
            "environment": {name: str(value) for name, value in environment.items()},
        }
        host = describe_for_the_fleet(job, play, settings)
        return Card(self._task._uuid, host, settings.get("delegate", "localhost"), deposit(route))

    def _summary(self, play: Play) -> Json:
        """A host that failed has had its line."""
        hosts = [card.host for card in cards_in_reach(play.task_vars) if not card.host.failures]
        lines = [line_for(host, is_check=bool(self._task.check_mode)) for host in hosts]
        result: Json = {"msg": masked(lines, play.secrets()), "_ansible_verbose_always": True}
        previewed = {host.name: host.found["taken_at"] for host in hosts if "taken_at" in host.found}
        if previewed and self._task.check_mode:
            artifacts = {"stowage_restore_previewed": previewed}
            result["ansible_stats"] = {"data": artifacts, "aggregate": True, "per_host": False}
        return result
