# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The second half of growing an attached volume. Cinder shows the new size first, and only then does Nova act."""

from __future__ import annotations

from functools import partial

from ..._cloud.nova import Nova
from ..._cloud.records import Action, Volume
from ..._engine.tracker import Pending, Tracker
from ..._errors import Code, Failure
from ..._option_types import is_id

_TIME_TO_BEGIN = 10.0


class GrowthWatch:
    def __init__(self, tracker: Tracker, nova: Nova) -> None:
        self._tracker = tracker
        self._nova = nova
        self._earlier_actions: dict[str, set[str]] = {}

    async def begin(self, volume: Volume) -> None:
        for server_id in filter(is_id, volume.attachments.keys() - self._earlier_actions.keys()):
            self._earlier_actions[server_id] = {action.id for action in await self._nova.actions(server_id)}

    async def confirm(self) -> None:
        for server_id in self._earlier_actions:
            judge = partial(_judge, server_id)
            if not await self._tracker.wait(partial(self._new_actions, server_id), judge, at_once=True):
                self._tracker.context.warn(
                    f"Nova shows no sign of passing the new size on to server {server_id}; "
                    "the guest may see it only after a hard reboot."
                )

    async def _new_actions(self, server_id: str) -> list[Action]:
        new = [
            action
            for action in await self._nova.actions(server_id)
            if action.name == "extend_volume" and action.id not in self._earlier_actions[server_id]
        ]
        return [await self._nova.action(server_id, action.id) or action for action in new]


def _judge(server_id: str, actions: list[Action]) -> Pending | None:
    for action in actions:
        if action.has_failed:
            raise Failure(
                Code.RECORDS_DISAGREE,
                f"Cinder grew it, but Nova failed to pass a new size on to server {server_id}",
                "detach and attach the volume, or hard-reboot the server",
                request_id=action.id,
            )
    if not any(action.json.get("events") for action in actions):
        return Pending("Nova to hear of the new size", patience=_TIME_TO_BEGIN, is_optional=True)
    return None if all(action.has_ended for action in actions) else Pending("Nova to pass the new size on")
