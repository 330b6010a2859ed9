# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Many jobs side by side: checked whole before the first write, then run on a bounded number of places."""

from __future__ import annotations

import asyncio
from collections import Counter, defaultdict
from collections.abc import Awaitable, Hashable, Sequence
from contextlib import AsyncExitStack

from .._errors import invalid
from .context import TaskContext
from .job import AnyJob
from .quota_check import find_shortages

_PROGRESS_EVERY = 10.0


async def carry_out(context: TaskContext, jobs: Sequence[AnyJob]) -> None:
    if await check_all(context, jobs) and await check_quota(context, jobs) and not context.is_check:
        await converge_all(context, jobs)


async def check_each(context: TaskContext, jobs: Sequence[AnyJob]) -> None:
    await _side_by_side(context, jobs, [job.check() for job in jobs])


async def check_all(context: TaskContext, jobs: Sequence[AnyJob]) -> bool:
    await check_each(context, jobs)
    first_with: dict[Hashable, AnyJob] = {}
    for job in jobs:
        identity = None if job.before is None else job.identity(job.before)
        if identity and (first := first_with.setdefault(identity, job)) is not job:
            job.tracker.failure = invalid(f"the list already has it, as {first.label}", "keep one of the two entries")
    return not any(job.tracker.failure for job in jobs)


async def check_quota(context: TaskContext, jobs: Sequence[AnyJob]) -> bool:
    """Cinder refuses a single job as early as this would. A shortage is reported once, for the first job it stops."""
    if len(jobs) > 1 or context.is_check:
        for shortage in reversed(await find_shortages(context, jobs)):
            shortage.jobs[0].tracker.failure = shortage.failure
    return not any(job.tracker.failure for job in jobs)


async def converge_all(context: TaskContext, jobs: Sequence[AnyJob]) -> bool:
    """One job's failure doesn't stop the others."""
    places = asyncio.Semaphore(context.options["concurrency"])
    locks: dict[tuple[str, str], asyncio.Lock] = defaultdict(asyncio.Lock)

    async def take_turn(job: AnyJob) -> None:
        async with AsyncExitStack() as whole_turn, AsyncExitStack() as start_of_turn:
            if key := job.exclusive(job.before):
                await whole_turn.enter_async_context(locks["exclusive", key])
            if key := job.lane(job.before):
                await start_of_turn.enter_async_context(locks["lane", key])
            await whole_turn.enter_async_context(places)
            context.jobs_under_way += 1
            work = asyncio.ensure_future(job.converge())
            work.add_done_callback(lambda _work: job.tracker.has_waited.set())
            job.tracker.has_waited.clear()
            await job.tracker.has_waited.wait()
            await start_of_turn.aclose()
            await work
            context.jobs_under_way -= 1

    working = [job for job in jobs if job.has_work]
    await _side_by_side(context, working, [take_turn(job) for job in working])
    return not any(job.tracker.failure for job in jobs)


async def _side_by_side(context: TaskContext, jobs: Sequence[AnyJob], work: list[Awaitable[None]]) -> None:
    tasks = [asyncio.ensure_future(each) for each in work]
    everything = asyncio.gather(*tasks)
    try:
        while (await asyncio.wait([everything], timeout=_PROGRESS_EVERY))[1]:
            if context.show_progress:
                left = [job for job, task in zip(jobs, tasks, strict=True) if not task.done()]
                context.show_progress(_progress(left, len(jobs)))
        await everything
    finally:
        everything.cancel()


def _progress(left: Sequence[AnyJob], total: int) -> str:
    under_way = [job for job in left if job.tracker.has_waited.is_set()] or left
    waits = Counter(job.tracker.waiting_for for job in under_way)
    example = {job.tracker.waiting_for: job.label for job in reversed(under_way)}
    parts = [
        f"{example[what]}{f' and {count - 1} more' if count > 1 else ''}: waiting for {what}"
        for what, count in waits.most_common(3)
    ]
    return "; ".join([f"{total - len(left)} of {total} done", *parts])
