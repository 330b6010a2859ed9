# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""When the runs behind the claims on a name count as dead."""

from __future__ import annotations

import math
from collections.abc import Sequence
from datetime import datetime
from typing import TypeVar

from .._clock import now
from .._cloud.records import Record

R = TypeVar("R", bound=Record)

LEASE = 60.0
# A run gives up its claim only in the first half of this time. The second half allows for clocks that differ.
LONG_DEAD = 600.0


def is_long_dead(claim: Record, clouds_time: datetime) -> bool:
    return (clouds_time - claim.updated_at).total_seconds() >= LONG_DEAD


def heir(claims: Sequence[R]) -> R:
    """The one of the dead claims that gets the name. It is the oldest, so a later claim never changes the choice."""
    return min(claims, key=lambda claim: (claim.created_at, claim.id))


class Lease:
    """Watches the claims on one name. They are dead when they stay the same for a lease, or are all very old."""

    def __init__(self) -> None:
        self._ids: frozenset[str] = frozenset()
        self._since = math.inf

    def is_over(
        self, claims: Sequence[Record], asked_at: float, clouds_time: datetime, *, is_any_alive: bool = False
    ) -> bool:
        """Call it with each listing as it arrives. `is_any_alive` overrules what the cloud's clock says."""
        ids = frozenset(claim.id for claim in claims)
        if ids != self._ids:
            self._ids, self._since = ids, now()
        if not claims or any(claim.is_being_deleted for claim in claims):
            return False
        are_long_dead = not is_any_alive and all(is_long_dead(claim, clouds_time) for claim in claims)
        return are_long_dead or asked_at - self._since >= LEASE
