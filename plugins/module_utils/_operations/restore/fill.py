# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Making a volume from a copy, for a role that sees to the volume itself if that fails."""

from __future__ import annotations

from ..._engine.context import TaskContext
from ..._errors import Code, Failure
from ..volume.job import VolumeJob
from ..volume.wish import VolumeWish


class Fill(VolumeJob):
    def __init__(self, context: TaskContext, wish: VolumeWish, goal: str, cure: str) -> None:
        """`cure` takes the place of the usual advice for a volume in error, which is to delete it."""
        super().__init__(context, wish)
        self.tracker.goal = goal
        self._cure = cure

    async def converge(self) -> None:
        await super().converge()
        if (failure := self.tracker.failure) and failure.code is Code.RESOURCE_ERROR:
            self.tracker.failure = Failure(failure.code, failure.cause, self._cure, request_id=failure.request_id)
