# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Many jobs side by side: checked whole before the first write, then run on a bounded number of places."""

from __future__ import annotations

import asyncio
from collections import Counter, defaultdict
from collections.abc import Awaitable, Hashable, Sequence
from contextlib import AsyncExitStack
from typing import Any

from .._errors import invalid
from .job import Job
from .run import Run

AnyJob = Job[Any, Any]

_PROGRESS_EVERY = 10.0


async def carry_out(run: Run, jobs: Sequence[AnyJob]) -> None:
    if await check_all(run, jobs) and not run.is_check:
        await converge_all(run, jobs)


async def check_all(run: Run, jobs: Sequence[AnyJob]) -> bool:
    await _side_by_side(run, jobs, [job.check() for job in jobs])
    first_with: dict[Hashable, AnyJob] = {}
    for job in jobs:
        identity = None if job.before is None else job.identity(job.before)
        if identity and (first := first_with.setdefault(identity, job)) is not job:
            job.item.failure = invalid(f"the list already has it, as {first.label}", "keep one of the two entries")
    return not any(job.item.failure for job in jobs)


async def converge_all(run: Run, jobs: Sequence[AnyJob]) -> bool:
    """One job's failure doesn't stop the others."""
    places = asyncio.Semaphore(run.options["concurrency"])
    locks: dict[tuple[str, str], asyncio.Lock] = defaultdict(asyncio.Lock)

    async def take_turn(job: AnyJob) -> None:
        async with AsyncExitStack() as whole_turn, AsyncExitStack() as start_of_turn:
            if key := job.exclusive(job.before):
                await whole_turn.enter_async_context(locks["exclusive", key])
            if key := job.lane(job.before):
                await start_of_turn.enter_async_context(locks["lane", key])
            await whole_turn.enter_async_context(places)
            run.items_under_way += 1
            work = asyncio.ensure_future(job.converge())
            work.add_done_callback(lambda _work: job.item.has_waited.set())
            job.item.has_waited.clear()
            await job.item.has_waited.wait()
            await start_of_turn.aclose()
            await work
            run.items_under_way -= 1

    working = [job for job in jobs if job.has_work]
    await _side_by_side(run, working, [take_turn(job) for job in working])
    return not any(job.item.failure for job in jobs)


async def _side_by_side(run: Run, jobs: Sequence[AnyJob], work: list[Awaitable[None]]) -> None:
    tasks = [asyncio.ensure_future(each) for each in work]
    everything = asyncio.gather(*tasks)
    try:
        while (await asyncio.wait([everything], timeout=_PROGRESS_EVERY))[1]:
            if run.show_progress:
                left = [job for job, task in zip(jobs, tasks, strict=True) if not task.done()]
                run.show_progress(_progress(left, len(jobs)))
        await everything
    finally:
        everything.cancel()


def _progress(left: Sequence[AnyJob], total: int) -> str:
    under_way = [job for job in left if job.item.has_waited.is_set()] or left
    waits = Counter(job.item.waiting_for for job in under_way)
    example = {job.item.waiting_for: job.label for job in reversed(under_way)}
    parts = [
        f"{example[what]}{f' and {count - 1} more' if count > 1 else ''}: waiting for {what}"
        for what, count in waits.most_common(3)
    ]
    return "; ".join([f"{total - len(left)} of {total} done", *parts])
