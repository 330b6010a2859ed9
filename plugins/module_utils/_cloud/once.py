# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Reads that many items of a task need."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

T = TypeVar("T")

_TIME_TO_ASK = 0.002


class Once(Generic[T]):
    """For what doesn't change during a task."""

    def __init__(self, read: Callable[[], Awaitable[T]]) -> None:
        self._read = read
        self._task: asyncio.Future[T] | None = None

    async def __call__(self) -> T:
        if self._task is None or (self._task.done() and self._task.exception()):
            self._task = asyncio.ensure_future(self._read())
        # One item's timeout must not cancel the read for the others.
        return await asyncio.shield(self._task)


class Gathered(Generic[T]):
    """For what does change. The items that ask together share one read, which begins after they have asked."""

    def __init__(self, read: Callable[[], Awaitable[T]]) -> None:
        self._read = read
        self._next: asyncio.Future[T] | None = None

    async def __call__(self) -> T:
        if self._next is None:
            self._next = asyncio.ensure_future(self._read_soon())
        return await asyncio.shield(self._next)

    async def _read_soon(self) -> T:
        await asyncio.sleep(_TIME_TO_ASK)
        self._next = None
        return await self._read()
