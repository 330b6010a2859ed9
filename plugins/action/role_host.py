# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Takes one host's steps in its guest, and gives that host's result."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from ansible.errors import AnsibleConnectionFailure, AnsibleError
from ansible.plugins.action import ActionBase

from ..module_utils._cloud.wire import Json
from ..module_utils._engine.report import refusal
from ..module_utils._errors import Code, Failure
from ..module_utils._guest.specs import VOLUME_DEVICE_INFO, VOLUME_FREEZE, VOLUME_MOUNT
from ..module_utils._operations.fleet.host import END, FleetHost
from ..module_utils._secrets import masked, secrets_in
from ..plugin_utils._arguments import read_arguments
from ..plugin_utils._fleet_action import FleetAction, failures_in
from ..plugin_utils._roles.adoption import adopt
from ..plugin_utils._roles.board import Card, cards_in_reach, own_card
from ..plugin_utils._roles.freezing import defer, freeze, thaw
from ..plugin_utils._roles.guest import Guest, Unreachable
from ..plugin_utils._roles.mounting import ask_sharer, check_destination, mount
from ..plugin_utils._roles.restoring import make_way, rehearse
from ..plugin_utils._roles.telling import verdict
from ..plugin_utils._roles.unmounting import inspect_source, unmount
from ..plugin_utils._roles.verifying import examine
from ..plugin_utils._vault import withdraw

_SPECS = {"volume_mount": VOLUME_MOUNT, "volume_freeze": VOLUME_FREEZE, "volume_device_info": VOLUME_DEVICE_INFO}
_STEPS = (mount, unmount, inspect_source, check_destination, freeze, thaw, rehearse, make_way, examine)


class ActionModule(FleetAction):
    _requires_connection = False

    def run(self, tmp: str | None = None, task_vars: Json | None = None) -> Json:
        self._result: Json = ActionBase.run(self, tmp, task_vars)
        self._variables = task_vars or {}
        step, is_last = self._task.args["step"], self._task.args.get("is_last")
        if step == "ask_sharer":
            return self._ask_sharer()
        if (card := own_card(self._variables)) is None:
            return self._result | {"changed": False, "skipped": True}
        host = card.host
        is_due = host.step == step != END
        if is_due and self._task.args.get("may_defer") and not card.is_cloud_at_hand:
            defer(host)
            card.save()
            return self._result | {"changed": False, "is_deferred": True}
        try:
            if is_due:
                self._take(step, card)
        except Unreachable as obstacle:
            host.step = END
            host.fail(f"reach {host.name}", Failure(Code.NEEDS_A_PERSON, str(obstacle), "restore access to the host"))
            host.found["is_unreachable"] = True
        if is_last and host.step != END:
            cause = "an earlier task of the role didn't finish"
            host.fail("finish", Failure(Code.NEEDS_A_PERSON, cause, "see that task's output, and run the role again"))
        if is_due or host.failures:
            card.save()
        if is_last or (host.failures and host.step == END):
            return self._result | self._verdict(card)
        return self._result | {"changed": False} | ({} if is_due else {"skipped": True})

    def _take(self, step: str, card: Card) -> None:
        is_check, inventory_dir = bool(self._task.check_mode), self._variables.get("inventory_dir")
        steps: dict[str, Callable[[FleetHost, Guest], None]] = {
            **{each.__name__: each for each in _STEPS},
            "adopt": partial(adopt, inventory_dir=inventory_dir, is_check=is_check),
        }
        steps[step](card.host, self._in_guest)
        # At once: a frozen host shouldn't wait for Ansible's other hosts, and a failed one has no next task.
        if (next_step := card.host.step) in ("take", "take_back") and card.is_cloud_at_hand:
            self._gather(self._step_in_cloud([card], withdraw(card.route)["arguments"], self._variables))
            if next_step == "take":
                thaw(card.host, self._in_guest)
        elif next_step == "take_back":
            card.host.warnings.append(f"Release that volume before {card.host.name} reboots.")
            card.host.step = END

    def _ask_sharer(self) -> Json:
        cards = cards_in_reach(self._variables)
        with suppress(Unreachable):  # the hosts that needed the answer will say so
            ask_sharer([card.host for card in cards], self._task.delegate_to, self._in_guest)
        for card in cards:
            card.save()
        return self._result | {"changed": False}

    def _verdict(self, card: Card) -> Json:
        host = card.host
        result = verdict(host, is_check=bool(self._task.check_mode), wants_diff=bool(self._task.diff))
        result = masked(result, secrets_in(withdraw(card.route)["arguments"]))
        self._gather({"warnings": result.pop("warnings", [])})
        if host.found.get("is_unreachable"):
            result["unreachable"] = result.pop("failed")
        return dict(result)

    def _in_guest(self, module: str, *, is_rehearsal: bool = False, **arguments: object) -> Json:
        is_check = self._task.check_mode
        self._task.check_mode = is_check or is_rehearsal
        try:
            if module in _SPECS:
                arguments = read_arguments(_SPECS[module], arguments, is_check=self._task.check_mode)[0]
                module = f"stowage.openstack.{module}"
            result: Json = self._execute_module(module, arguments, task_vars=self._variables)
        except AnsibleConnectionFailure as error:
            raise Unreachable(" ".join(str(error).split()).rstrip(".:")[:300]) from None
        except AnsibleError as error:  # such as a missing password for sudo
            result = {"failed": True, "msg": error.message}
        except Failure as failure:
            result = refusal("work in the guest", failure)
        finally:
            self._task.check_mode = is_check
        self._gather({"ansible_facts": result.get("ansible_facts")} if is_rehearsal else result)
        return result | ({"failures": failures_in(result)} if result.get("failed") else {})

    def _gather(self, result: Json) -> None:
        """Ansible reads these two keys of a task's result. A fact may be the Python that it has discovered."""
        if warnings := result.get("warnings"):
            self._result.setdefault("warnings", []).extend(warnings)
        if facts := result.get("ansible_facts"):
            self._result.setdefault("ansible_facts", {}).update(facts)

    def _obstacle(self, task_vars: Json) -> None:
        """This task's connection is to the guest. It takes a step in the cloud only where that needs none."""
