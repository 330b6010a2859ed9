# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Deleting a volume, snapshot or backup that this run knows by its id to be expendable."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from functools import partial

from .._cloud.records import Stored
from .._cloud.wire import Reply
from .._engine.item import Item, Pending
from .._errors import Failure, Passing
from .states import judge_deletion

_UNDELETABLE_YET = ("creating", "downloading", "restoring-backup")


async def delete_when_built(
    item: Item, noun: str, look: Callable[[], Awaitable[Stored | None]], delete: Callable[[], Awaitable[Reply]]
) -> None:
    def until_deletable(found: Stored | None) -> Pending | None:
        return Pending(f"a spare {noun} to be deletable") if found and found.status in _UNDELETABLE_YET else None

    while found := await item.wait(look, until_deletable, at_once=True):
        try:
            if not found.is_being_deleted:
                await item.write_unless_gone(delete())
        except Passing as setback:
            await item.back_off(setback)
        except Failure:
            # An earlier delete, whose reply was lost, may have landed since the look.
            if (found := await look()) and not found.is_being_deleted:
                raise
        else:
            await item.wait(look, partial(judge_deletion, noun))
            return
