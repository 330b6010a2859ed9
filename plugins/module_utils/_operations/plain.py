# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""What every plain module has in common, so that it needs only its options, a look, a plan and a view."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from .._cloud.wire import Json
from .._engine.context import TaskContext
from .._engine.job import Job, Observation
from .._engine.report import report
from .._engine.scheduler import carry_out
from .._engine.tracker import Judge
from .._option_types import Option
from .._options import Options, entries_of, refuse_repeats, with_list
from .operation import Operation


@dataclass(frozen=True)
class Call:
    """A step that is one request to Cinder, and is done when Cinder answers."""

    purpose: str
    method: str
    path: str
    body: Json | None = None

    def __str__(self) -> str:
        return self.purpose


class CallJob(Job[Observation, Call]):
    """The engine looks again after each call, so a lost reply or a rival's write needs no code here."""

    async def apply(self, step: Call, seen: Observation) -> Judge[Observation] | None:
        await self.tracker.write_unless_gone(self.cloud.cinder.write(step.method, step.path, step.body))
        return None


def plain_operation(
    goal: str,
    entry: Option,
    job_for: Callable[[TaskContext, Options], Any],
    *,
    returns: str,
    list_name: str,
    plain: str,
    defaults: Mapping[str, Any] | None = None,
) -> Operation:
    """A module that takes one `entry`, or a list of them. Each job also has `returned`, which gives its resource."""

    async def perform(context: TaskContext) -> Json:
        jobs = [job_for(context, each) for each in entries_of(context.options, list_name)]
        refuse_repeats(job.label for job in jobs)
        await carry_out(context, jobs)
        resources = {returns: [job.returned() if job.seen else None for job in jobs]}
        return report(context, jobs, resources, is_single=context.options[list_name] is None)

    return Operation(goal, with_list(entry, list_name, plain=plain, instead_of=[plain], **defaults or {}), perform)


def differing(wanted: Mapping[str, Any], found: Mapping[str, Any]) -> Json:
    """The keys of `wanted` that need a write. None stands for a key that is to go."""
    return {key: value for key, value in wanted.items() if found.get(key) != value}


def overlaid(found: Mapping[str, Any], wanted: Mapping[str, Any]) -> Json:
    return {key: value for key, value in {**found, **wanted}.items() if value is not None}


def given(entry: Options, names: Iterable[str]) -> Json:
    return {name: entry[name] for name in names if entry[name] is not None}
