# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Time, as the running event loop tells it. A loop with a virtual clock makes the whole library run on that."""

from __future__ import annotations

import asyncio
import math
import random
from collections.abc import Awaitable
from contextvars import ContextVar
from datetime import datetime, timezone
from typing import TypeVar

T = TypeVar("T")

_FIRST_BACKOFF = 0.25
_LONGEST_BACKOFF = 8.0

deadline: ContextVar[float] = ContextVar("deadline", default=math.inf)


def now() -> float:
    return asyncio.get_running_loop().time()


def wall_time() -> datetime:
    return datetime.now(timezone.utc)


def time_left() -> float:
    return deadline.get() - now()


async def within(seconds: float, work: Awaitable[T]) -> T:
    """Cancel `work` after `seconds` with asyncio.TimeoutError; its requests can read how long they have."""
    token = deadline.set(min(deadline.get(), now() + seconds))
    try:
        return await asyncio.wait_for(work, seconds)
    finally:
        deadline.reset(token)


def is_time_for(pause: float) -> bool:
    """Whether a request can still follow. If not, the last setback says more than a timeout would."""
    return pause + 1 < time_left()


def backoff(setbacks: int) -> float:
    """The pause after so many setbacks in a row, with jitter so that rivals drift apart."""
    return min(_FIRST_BACKOFF * 2.0 ** min(setbacks - 1, 10), _LONGEST_BACKOFF) * random.uniform(0.5, 1)
