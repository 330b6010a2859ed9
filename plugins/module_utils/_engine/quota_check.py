# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Whether the jobs of a list fit in the project's quota together, found out before the first of them writes."""

from __future__ import annotations

import asyncio
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .._clock import within
from .._cloud.quota import LARGEST_VOLUME, Allowance, Counted, Quota
from .._errors import Code, Failure, quoted
from .._option_types import is_id
from .context import TaskContext
from .job import DEFAULT_TYPE, AnyJob

_TIME_TO_READ = 8.0
# Cinder counts a new volume a moment before it lists it.
_TIME_TO_BE_LISTED = 0.5
_UNITS = {"gigabytes": "GiB", "backup_gigabytes": "GiB of backups"}


@dataclass(frozen=True)
class Shortage:
    failure: Failure
    jobs: Sequence[AnyJob]
    """Those that ask for what is short."""


async def find_shortages(context: TaskContext, jobs: Sequence[AnyJob]) -> list[Shortage]:
    """The jobs have been checked. A quota that can't be read blocks nothing, as Cinder still enforces it."""
    # Under --check, the quota still counts what earlier tasks would have deleted.
    if not _total(jobs, None) or any(map(is_id, context.cloud.cinder.removed)):
        return []
    try:
        quota, default_type = await within(_TIME_TO_READ, _read(context, jobs))
    except (Failure, asyncio.TimeoutError):
        return []
    if not any(_shortages(quota, jobs, default_type)):
        return []
    # The use may include what a rival has just made of this very list, so look at what is still to do.
    await asyncio.sleep(_TIME_TO_BE_LISTED)
    await asyncio.gather(*(job.check() for job in jobs if job.demand()))
    return list(_shortages(quota, jobs, default_type))


async def _read(context: TaskContext, jobs: Sequence[AnyJob]) -> tuple[Quota, str | None]:
    quota = await context.cloud.quota()
    has_limits_by_type = any(counted.volume_type and each.limit is not None for counted, each in quota.items())
    if has_limits_by_type and any(counted.volume_type == DEFAULT_TYPE for job in jobs for counted in job.demand()):
        default = await context.cloud.cinder.default_type()
        return quota, default.name if default else None
    return quota, None


def _demand(job: AnyJob, default_type: str | None) -> dict[Counted, int]:
    demand = {}
    for counted, amount in ({} if job.tracker.failure else job.demand()).items():
        is_default = default_type and counted.volume_type == DEFAULT_TYPE
        demand[Counted(counted.resource, default_type) if is_default else counted] = amount
    return demand


def _total(jobs: Sequence[AnyJob], default_type: str | None) -> Counter[Counted]:
    total: Counter[Counted] = Counter()
    for job in jobs:
        total.update(_demand(job, default_type))
    return +total


def _shortages(quota: Quota, jobs: Sequence[AnyJob], default_type: str | None) -> Iterator[Shortage]:
    for counted, amount in _total(jobs, default_type).items():
        allowance = quota.get(counted, Allowance())
        if allowance.room is None or amount <= allowance.room:
            continue
        amounts = {job: _demand(job, default_type).get(counted, 0) for job in jobs}
        if counted.resource == LARGEST_VOLUME:
            for job in (job for job, size in amounts.items() if size > allowance.room):
                cause = f"the quota allows no volume above {allowance.limit} GiB, and {amounts[job]} are asked for"
                yield Shortage(Failure(Code.QUOTA_EXCEEDED, cause, "ask the cloud's operator for more"), [job])
            continue
        of_type = f" of type {quoted(counted.volume_type)}" if counted.volume_type else ""
        cause = (
            f"the run needs {amount} more {_UNITS.get(counted.resource, counted.resource)}{of_type}, "
            f"and the quota has room for {allowance.room} ({allowance.used} of {allowance.limit} are used)"
        )
        yield Shortage(Failure(Code.QUOTA_EXCEEDED, cause), [job for job, each in amounts.items() if each > 0])
