# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Bringing one resource to the wanted state: observe, plan, apply a step, wait, and plan again."""

from __future__ import annotations

import asyncio
import math
from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from .._clock import now, within
from .._cloud.quota import Counted
from .._cloud.wire import Json
from .._errors import Code, Failure, Transient
from .context import TaskContext
from .tracker import Judge, Pending, Tracker


class Step(Protocol):
    def __str__(self) -> str:
        """Completes "The cloud accepted the request to ..."."""


class Write:
    """A step that is one write. `purpose` may name the step's fields in braces."""

    purpose: ClassVar[str]

    def __str__(self) -> str:
        return self.purpose.format(**vars(self))


Observation = TypeVar("Observation")
S = TypeVar("S", bound=Step)

FOREVER = math.inf
DEFAULT_TYPE = ""
"""In a job's demand, the volume type that Cinder chooses when none is named."""
_EXPLAINING = 5.0
_IDLE_REFUSALS = 9


@dataclass(frozen=True)
class Plan(Generic[Observation, S]):
    """The steps from an observation to the wanted state. Only the first is applied, and then the job plans again."""

    after: Observation
    """What will be seen when the steps are done."""
    steps: tuple[S, ...] = ()
    busy: Pending | None = None
    """What has to pass first."""
    shelf_life: float = 1
    """Seconds for which the observation is fresh enough to act on. FOREVER where the cloud or a protocol checks."""
    assumption: str | None = None
    """What check mode takes on trust. It makes the item count as changed."""
    warning: str | None = None


class Job(ABC, Generic[Observation, S]):
    """Brings one resource to the state that one entry of a task wants.

    A subclass says how to observe it, plan and apply a step. This class runs that loop, and recovers from setbacks.
    """

    def __init__(self, context: TaskContext, goal: str, label: str) -> None:
        self.context = context
        self.cloud = context.cloud
        self.tracker = Tracker(context, goal)
        self.label = label
        self.before: Observation | None = None
        self.seen: Observation | None = None
        """The latest observation, or in check mode the predicted one."""
        self.outlook: Observation | None = None
        """What the check predicted."""
        self.has_work = False
        self._seen_at = 0.0
        self._idle_refusals = 0

    @abstractmethod
    async def observe(self) -> Observation:
        """Reads only."""

    @abstractmethod
    def plan(self, seen: Observation) -> Plan[Observation, S]:
        """Pure. Raises a `Failure` for a wish that can't come true."""

    @abstractmethod
    async def apply(self, step: S, seen: Observation) -> Judge[Observation] | None:
        """Sends the step's write. If the cloud does the work later, returns the judge of that work."""

    @abstractmethod
    def view(self, seen: Observation) -> Json:
        """One side of the diff."""

    def identity(self, seen: Observation) -> Hashable | None:
        """Equal for two entries that name one resource in different ways."""
        return None

    def exclusive(self, seen: Observation) -> str | None:
        """Jobs with the same key run one after the other."""
        return None

    def lane(self, seen: Observation) -> str | None:
        """Jobs with the same key start in order, each when the one before has sent its write."""
        return None

    def moves_data(self, seen: Observation) -> bool:
        """Whether it waits for a backup, a restore or a migration, which may take hours."""
        return False

    def removals(self, before: Observation) -> dict[str, bool]:
        """For later tasks under --check: what its change would remove, or bring back. See `preview`."""
        return {}

    def demand(self) -> Mapping[Counted, int]:
        """What the change that the check predicted would take of the quota. What it would free is negative."""
        return {}

    async def finish(self) -> None:
        """Runs when the plan has no more steps."""
        return

    async def reason(self, failure: Failure) -> str:
        """What more the cloud reveals about a failure."""
        return ""

    async def check(self) -> None:
        """The part that writes nothing."""
        await self.tracker.attempt(self._check())
        await self._explain()

    async def converge(self) -> None:
        self.tracker.timeout = self.context.timeout(moves_data=self.seen is not None and self.moves_data(self.seen))
        await self.tracker.attempt(self._converge())
        self.has_work = False
        await self._explain()

    async def delegate(self, job: Job[Any, Any]) -> None:
        """Carries out another job as a step of this one."""
        try:
            await job.check()
            if not job.tracker.failure:
                await job.converge()
        finally:  # this job's own time may run out meanwhile
            self.tracker.changes += job.tracker.changes
        if job.tracker.failure:
            self.tracker.request_id = job.tracker.request_id
            raise job.tracker.failure

    async def _look(self) -> Observation:
        asked_at = now()
        self.seen = seen = await self.observe()
        self._seen_at = asked_at
        return seen

    def _doubt(self, seen: Observation) -> Pending | None:
        busy = self.plan(seen).busy
        return busy if busy and busy.otherwise else None

    async def _check(self) -> None:
        self.before = seen = await self._look()
        if self._doubt(seen):
            self.before = seen = await self.tracker.wait(self._look, self._doubt)
        plan = self.plan(seen)
        self.outlook = plan.after
        if plan.warning:
            self.context.warn(plan.warning)
        self.has_work = bool(plan.steps or plan.busy) and not self.context.is_check
        if self.context.is_check:
            self.seen = copy(plan.after)
            self.tracker.changes = [*plan.steps, *filter(None, [plan.assumption])]
            if plan.assumption:
                self.context.warn(plan.assumption)

    async def _converge(self) -> None:
        seen = self.seen
        if seen is None or now() - self._seen_at >= self.plan(seen).shelf_life:
            seen = await self._look()
        done: list[S] = []
        while (plan := self.plan(seen)).steps or (plan.busy and self.context.waits):
            if plan.busy:
                self.tracker.waiting_for = plan.busy.waiting_for
                seen = await self.tracker.wait(self._look, lambda seen: self.plan(seen).busy)
                continue
            step, earlier_changes = plan.steps[0], len(self.tracker.changes)
            if step in done:
                raise Failure(Code.ROLLED_BACK, f"the cloud accepted the request to {step}, but that didn't last")
            try:
                judge = await self.apply(step, seen)
            except Transient as setback:
                seen = await self._look_after(setback, seen)
                continue
            except Failure as refusal:
                seen = await self._look_past(refusal, step)
                continue
            done.append(step)
            if judge and len(plan.steps) == 1 and not self.context.waits:
                await self._look_again()
                break
            seen = await self._await_verdict(judge, earlier_changes) if judge else await self._look_again()
        await self.finish()

    async def _look_again(self) -> Observation:
        return await self.tracker.read(self._look)

    async def _await_verdict(self, judge: Judge[Observation], earlier_changes: int) -> Observation:
        try:
            return await self.tracker.wait(self._look, judge)
        except Failure as failure:
            if failure.code is Code.ROLLED_BACK:
                del self.tracker.changes[earlier_changes:]
            raise

    async def _look_after(self, setback: Transient, seen_before: Observation) -> Observation:
        await self.tracker.back_off(setback)
        seen = await self._look_again()
        # "Busy" with nothing at all going on, time after time, won't pass.
        self._idle_refusals = self._idle_refusals + 1 if setback.code is Code.BUSY and seen == seen_before else 0
        if self._idle_refusals >= _IDLE_REFUSALS:
            raise setback
        return seen

    async def _look_past(self, refusal: Failure, step: S) -> Observation:
        """A refusal that means nothing by itself may come from a change since the last look, such as a rival's."""
        if refusal.code is not Code.REFUSED:
            raise refusal
        seen = await self._look()
        plan = self.plan(seen)
        if not plan.busy and plan.steps[:1] == (step,):
            raise refusal
        return seen

    async def _explain(self) -> None:
        failure = self.tracker.failure
        if failure and failure.code in (Code.RESOURCE_ERROR, Code.ROLLED_BACK):
            with suppress(Failure, asyncio.TimeoutError):
                # The cloud writes its reason down just after the state that shows the failure.
                patience = 0 if not self.tracker.request_id else 3 if failure.code is Code.RESOURCE_ERROR else 1
                unsaid = Pending("the cloud's reason", patience=patience, is_optional=True)
                asking = self.tracker.wait(
                    lambda: self.reason(failure), lambda said: None if said else unsaid, at_once=True
                )
                if reason := await within(min(_EXPLAINING, self.tracker.timeout), asking):
                    cause = f"{failure.cause} ({reason})"
                    self.tracker.failure = Failure(failure.code, cause, failure.cure, request_id=failure.request_id)


AnyJob = Job[Any, Any]
