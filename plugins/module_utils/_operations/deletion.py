# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Deleting a volume, snapshot or backup that this run knows by its id to be expendable."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from functools import partial

from .._cloud.records import Stored
from .._cloud.wire import Reply
from .._engine.tracker import Pending, Tracker
from .._errors import Failure, Transient
from .states import judge_deletion

_UNDELETABLE_YET = ("creating", "downloading", "restoring-backup")


async def delete_when_built(
    tracker: Tracker, noun: str, look: Callable[[], Awaitable[Stored | None]], delete: Callable[[], Awaitable[Reply]]
) -> None:
    def until_deletable(found: Stored | None) -> Pending | None:
        return Pending(f"a spare {noun} to be deletable") if found and found.status in _UNDELETABLE_YET else None

    while found := await tracker.wait(look, until_deletable, at_once=True):
        try:
            if not found.is_being_deleted:
                await tracker.write_unless_gone(delete())
        except Transient as setback:
            await tracker.back_off(setback)
        except Failure:
            # An earlier delete, whose reply was lost, may have landed since the look.
            if (found := await look()) and not found.is_being_deleted:
                raise
        else:
            await tracker.wait(look, partial(judge_deletion, noun))
            return
