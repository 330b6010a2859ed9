# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""An action that takes a role's step in the cloud for some hosts."""

from __future__ import annotations

import json
from collections.abc import Sequence

from ..module_utils._cloud.wire import Json
from ..module_utils._engine.report import say_where
from ..module_utils._operations.fleet.host import END
from ..module_utils._operations.fleet.module import OPERATION, TOLD
from ..module_utils._operations.fleet.words import with_variables
from ..module_utils._secrets import secrets_in
from ._action import CloudAction, register_with_ansible
from ._arguments import read_arguments
from ._roles.board import Card


class FleetAction(CloudAction):
    operation = OPERATION

    def _step_in_cloud(self, cards: Sequence[Card], arguments: Json, task_vars: Json) -> Json:
        """The hosts have the same route and the same next step. Returns what belongs in the task's own result."""
        register_with_ansible(secrets_in(arguments))
        arguments, options, _warnings = read_arguments(self.spec, arguments)
        # Past the validator, whose limits are for what people type.
        hosts = {"hosts": json.dumps([vars(card.host) for card in cards])}
        result = self._perform(arguments | hosts, options | hosts, task_vars)
        for position, host in enumerate(card.host for card in cards):
            earlier = len(host.failures)
            if "hosts" in result:
                outcome = result["hosts"][position]
                vars(host).update(outcome["state"], **{key: outcome[key] for key in TOLD})
                if len(host.failures) > earlier:
                    say_where({"failures": host.failures[earlier:], "msg": ""}, result["cloud"])
            else:
                host.failures += [each | {"msg": with_variables(each["msg"])} for each in failures_in(result)]
                # A host that is frozen must still be thawed.
                host.step = "thaw" if host.step == "take" else END
                if "copies" in host.found:
                    host.found["copies"] = []
        return {key: result[key] for key in ("warnings", "ansible_facts") if key in result}


def failures_in(result: Json) -> list[Json]:
    """For a module that failed, also if it didn't get as far as its own code."""
    output = " ".join(str(result.get("module_stderr") or result.get("module_stdout") or "").split())[-300:]
    message = f"{str(result.get('msg')).rstrip('.')}{f' ({output})' if output else ''}."
    return list(result.get("failures") or [{"code": "command_failed", "msg": message}])
