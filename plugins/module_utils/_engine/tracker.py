# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""One job's way through the cloud: its writes, the one wait loop, and the trail that a failure reports."""

from __future__ import annotations

import asyncio
import math
import traceback
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from .._clock import backoff, is_time_for, now, within
from .._cloud.wire import Reply
from .._errors import Code, Failure, Missing, Transient, Unclear
from .context import TaskContext

T = TypeVar("T")

_STATES_KEPT = 12
_UNCLEAR_WRITES = 6
_LONGEST_BEAT = 12.8


@dataclass(frozen=True)
class Pending:
    """The verdict "not yet". Done is None, and failed is a raised `Failure`."""

    waiting_for: str
    otherwise: Failure | None = None
    """For a state that is normal only for a moment: what it means once it has lasted `patience` seconds."""
    patience: float = 5
    is_optional: bool = False
    """After `patience` seconds it counts as done."""


Judge = Callable[[T], Pending | None]


def lone_pause(waited: float) -> float:
    """Seconds until the next poll of a job that waits alone: as long as still notices within 0.5 s, or 15%."""
    if waited < 0.5:
        return 0.1 if waited < 0.25 else 0.2
    return min(max(0.45, 0.14 * waited), _LONGEST_BEAT)


def beat(waited: float, *, is_crowded: bool) -> float:
    """Seconds between the polls of several jobs. Each beat is a multiple of the shorter ones, so they wake together."""
    if waited < 1 and not is_crowded:
        return 0.1 if waited < 0.3 else 0.2
    return min(0.4 * 2.0 ** math.floor(math.log2(max(waited / 3.2, 1))), _LONGEST_BEAT)


class Tracker:
    """Sends a job's writes and does its waiting, within its deadline. It keeps what the result says of the job."""

    def __init__(self, context: TaskContext, goal: str) -> None:
        self.context = context
        self.goal = goal
        """Completes "Can't ..."."""
        self.timeout = context.timeout()
        self.changes: list[object] = []
        """One entry for each write that may have acted. A write that the cloud undoes is taken out again."""
        self.failure: Failure | None = None
        self.traceback: str | None = None
        self.ids: dict[str, str] = {}
        self.states: list[str] = []
        self.request_id: str | None = None
        """Of the last write that the cloud accepted."""
        self.waiting_for = "the cloud to answer"
        self.has_waited = asyncio.Event()
        self._setback: Transient | None = None
        self._setbacks = 0
        self._unclear_writes = 0

    @property
    def changed(self) -> bool:
        return bool(self.changes)

    def saw(self, state: str, **ids: str) -> None:
        self.ids |= {key: value for key, value in ids.items() if value}
        if self.states[-1:] != [state]:
            self.states = [*self.states[1 - _STATES_KEPT :], state]

    async def attempt(self, work: Awaitable[T]) -> T | None:
        """Does `work` within the timeout. If it fails, that is kept in `failure` and the result is None."""
        try:
            return await within(self.timeout, work)
        except Failure as failure:
            self.failure = failure
        except asyncio.TimeoutError:
            setback = f" (last, {self._setback.cause})" if self._setback else ""
            cause = f"after {self.timeout:g} s it is still waiting for {self.waiting_for}{setback}"
            self.failure = Failure(Code.TIMEOUT, cause)
        except Exception as error:  # the other items still finish, and the result still says what changed
            self.failure = Failure(Code.INTERNAL_ERROR, f"the collection hit {error!r}")
            self.traceback = traceback.format_exc()
        return None

    async def write(self, request: Awaitable[Reply]) -> Reply:
        """Anything but a plain refusal counts as a change."""
        self.changes.append(request)
        try:
            reply = await request
        except Failure as failure:
            if not isinstance(failure, Unclear):
                self.changes.remove(request)
            self.request_id = None
            raise
        self.request_id = reply.request_id
        self._setback, self._setbacks, self._unclear_writes = None, 0, 0
        return reply

    async def write_unless_gone(self, request: Awaitable[Reply]) -> None:
        """For a write whose target someone else may have just removed, which the next look will show."""
        with suppress(Missing):
            await self.write(request)

    async def back_off(self, setback: Transient) -> None:
        """Pauses after a write that may work later, or raises it when there is no more hope."""
        self._setback = setback
        self._setbacks += 1
        self._unclear_writes += isinstance(setback, Unclear)
        pause = max(setback.retry_after, backoff(self._setbacks))
        if self._unclear_writes >= _UNCLEAR_WRITES or not is_time_for(pause):
            raise setback
        self.has_waited.set()
        await asyncio.sleep(pause)

    async def insist(self, write: Callable[[], Awaitable[Reply]]) -> Reply:
        """For a write that does no harm when repeated."""
        while True:
            try:
                return await self.write(write())
            except Transient as setback:
                await self.back_off(setback)

    async def read(self, observe: Callable[[], Awaitable[T]]) -> T:
        """Observes once, riding out an outage."""
        return await self.wait(observe, lambda _seen: None, at_once=True)

    async def wait(self, observe: Callable[[], Awaitable[T]], judge: Judge[T], *, at_once: bool = False) -> T:
        """Observes until `judge` is content, riding out an outage. Only the deadline of `attempt` bounds it."""
        began = since = now()
        previous = None
        while True:
            if not at_once:
                await self._next_beat(now() - began)
            at_once = False
            try:
                seen = await observe()
            except Transient as setback:
                self._setback = setback
                await asyncio.sleep(setback.retry_after)
                continue
            pending = judge(seen)
            evidence = pending and (pending.waiting_for, str(pending.otherwise))
            since = since if evidence == previous else now()
            has_lasted = pending and now() - since >= min(pending.patience, self.timeout / 2)
            if pending is None or (has_lasted and pending.is_optional):
                self.waiting_for = "the cloud to answer"
                return seen
            if has_lasted and pending.otherwise:
                raise pending.otherwise
            self.waiting_for, previous = pending.waiting_for, evidence

    async def _next_beat(self, waited: float) -> None:
        self.has_waited.set()
        if self.context.jobs_under_way == 1:
            await asyncio.sleep(lone_pause(waited))
            return
        length = beat(waited, is_crowded=self.context.jobs_under_way > 4)
        # A beat that is only an instant away would find nothing new.
        elapsed = now() - self.context.began
        await asyncio.sleep(math.ceil((elapsed + 0.05) / length) * length - elapsed)
