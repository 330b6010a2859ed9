# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Creating something once, although the reply may be lost and the cloud has no idempotency key."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

from .._clock import time_left
from .._cloud.collection import only
from .._cloud.records import Record
from .._cloud.wire import Reply
from .._engine.item import Item, Pending
from .._errors import Unclear

R = TypeVar("R", bound=Record)

_LATE_ARRIVAL = 30.0


def time_to_look(unclear: Unclear) -> float:
    """How long to look for the effect of a create before sending it again."""
    return min(_LATE_ARRIVAL, time_left() / 3) if unclear.may_act_later else 0


async def create_once(
    item: Item, create: Awaitable[Reply], key: str, look: Callable[[], Awaitable[Sequence[Record]]]
) -> str | None:
    """The new resource's id, or None if its reply was lost and `look` found it. Raises `Unclear` if it never came."""
    try:
        return str((await item.write(create))[key]["id"])
    except Unclear as unclear:
        missing = Pending(f"the {key} to show up after a lost reply", patience=time_to_look(unclear), is_optional=True)
        if not await item.wait(look, lambda found: None if found else missing, at_once=True):
            raise
        return None


def one_of(matches: Sequence[R], noun: str, name: str, *, own_id: str | None, is_race: bool) -> R | None:
    """In a race, the makers of the younger twins withdraw theirs. Otherwise twins are ambiguous."""
    if matches and (own_id or is_race):
        return min(matches, key=lambda match: (match.id != own_id, match.created_at, match.id))
    return only(matches, noun, name)


def older_twin(own_id: str | None, matches: Sequence[R]) -> R | None:
    """What makes this run's copy the surplus one: its own lost request that landed late, or a rival's."""
    if own_id not in {match.id for match in matches}:
        return None
    oldest = min(matches, key=lambda match: (match.created_at, match.id))
    return None if oldest.id == own_id else oldest
