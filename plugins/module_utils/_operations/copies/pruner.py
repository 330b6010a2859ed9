# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Deleting the expired members of a series, and knowing afterwards which of them are gone."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Sequence

from ..._cloud.records import Copy
from ..._engine.tracker import Pending, Tracker
from ..._errors import Failure, Transient
from .retention import newest_first


class Pruner:
    """A copy that won't go is an obstacle to report, not a failure of the task."""

    def __init__(self, tracker: Tracker, noun: str, read: Callable[[], Awaitable[Sequence[Copy]]]) -> None:
        self.tried: dict[str, Copy] = {}
        self.obstacles: dict[str, str] = {}
        self._tracker = tracker
        self._noun = noun
        self._read = read

    async def prune(self, copies: Sequence[Copy]) -> None:
        """Raises `Transient` if a delete may not have arrived."""
        accepted: set[str] = set()
        due_ids = {copy.id for copy in copies}
        setback = None
        for copy in _first_round(copies)[: self._tracker.context.options["concurrency"]]:
            try:
                self.tried[copy.id] = copy
                await self._tracker.write_unless_gone(
                    self._tracker.context.cloud.cinder.delete_copy(self._noun, copy.id)
                )
                accepted.add(copy.id)
            except Transient as passing:
                setback = passing
                break
            except Failure as refusal:
                self.obstacles[copy.id] = refusal.cause

        def until_settled(found: Sequence[Copy]) -> Pending | None:
            ours = [copy for copy in found if copy.id in self.tried]
            # A new state shows that a delete arrived, although its reply was lost.
            accepted.update(copy.id for copy in ours if copy.status != self.tried[copy.id].status)
            if any(copy.is_being_deleted for copy in ours):
                return Pending(f"old {self._noun}s to be deleted")
            # Cinder frees a parent an instant after its child is gone.
            due = newest_first(copy for copy in found if copy.id in due_ids)
            is_held = bool(due) and due[0].has_dependents
            return Pending("Cinder to free a parent backup", patience=2, is_optional=True) if is_held else None

        for copy in await self._tracker.wait(self._read, until_settled):
            if copy.id in accepted:
                self.obstacles.setdefault(copy.id, f"Cinder accepted its deletion, but left it {copy.status}")
        if setback:
            raise setback


def _first_round(copies: Sequence[Copy]) -> list[Copy]:
    """A backup's turn comes when the incremental ones after it are gone. `copies` are newest first."""
    return [
        copy
        for newer, copy in zip([None, *copies], copies, strict=False)
        if not (newer and (newer.is_incremental or copy.has_dependents))
    ]
