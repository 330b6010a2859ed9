# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Takes the next step in the cloud for every host that waits for one."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from ansible.plugins.action import ActionBase

from ..module_utils._cloud.wire import Json
from ..module_utils._operations.fleet.module import STEPS
from ..plugin_utils._fleet_action import FleetAction
from ..plugin_utils._roles.board import Card, cards_in_reach
from ..plugin_utils._roles.devices import note_devices
from ..plugin_utils._roles.play import Play
from ..plugin_utils._roles.sharing import find_sharing_hosts, servers_of
from ..plugin_utils._roles.telling import is_quiet
from ..plugin_utils._vault import withdraw


class ActionModule(FleetAction):
    def run(self, tmp: str | None = None, task_vars: Json | None = None) -> Json:
        """It never fails or changes, as it runs on one host only. Each host's own last task does that."""
        result: Json = ActionBase.run(self, tmp, task_vars)
        play = Play(self._task, self._templar, task_vars or {})
        in_reach = cards_in_reach(play.task_vars)
        groups: dict[tuple[str, str], list[Card]] = defaultdict(list)
        for card in in_reach:
            if card.host.step in STEPS and card.delegate == self._task.delegate_to:
                groups[card.route, card.host.step].append(card)
        for (route_key, _step), cards in groups.items():
            route = withdraw(route_key)
            self._environment = route["environment"]
            arguments = route["arguments"] | {"other_servers": _other_servers(play, cards, in_reach)}
            own = self._step_in_cloud(cards, arguments, play.task_vars)
            result |= own | {"warnings": [*result.get("warnings", ()), *own.get("warnings", ())]}
            for host in (card.host for card in cards if card.host.step == "mount"):
                note_devices(host)
            find_sharing_hosts(play, [card.host for card in cards])
            is_at_hand = self._obstacle(play.task_vars) is None
            for card in cards:
                card.is_cloud_at_hand = is_at_hand
                card.save()
        return result | {"changed": False, "is_quiet": all(is_quiet(card.host) for card in in_reach)}

    def _compute_environment_string(self, raw_environment_out: Json | None = None) -> Any:
        """That of the hosts being served, which may differ from that of the host which runs this task."""
        if raw_environment_out is not None:
            raw_environment_out.update(self._environment)
        return self._connection._shell.env_prefix(**self._environment)


def _other_servers(play: Play, cards: list[Card], in_reach: list[Card]) -> list[str] | None:
    """For a release that deletes: the servers of the play's hosts that come in another turn."""
    if not any(card.host.settings.get("release_delete") for card in cards):
        return None
    others = set(play.task_vars["ansible_play_hosts_all"]) - {card.host.name for card in in_reach}
    by_server = play.once("servers", lambda: servers_of(play, play.groups["all"])) if others else {}
    return [server for server, host in by_server.items() if host in others]
