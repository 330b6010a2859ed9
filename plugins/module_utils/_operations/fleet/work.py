# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Running the engine's jobs for many hosts at once, so that each host hears only of its own."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence

from ..._cloud.records import Server
from ..._engine.context import TaskContext
from ..._engine.job import AnyJob
from ..._engine.quota_check import find_shortages
from ..._engine.report import diff_of
from ..._engine.scheduler import check_each, converge_all
from ..._engine.tracker import Tracker
from ..._errors import Code, Failure, quoted
from ..lookup import assumed
from .host import FleetHost
from .words import actions_of

Work = Sequence[tuple[FleetHost, AnyJob]]
"""Several hosts may share one job."""

_STOPPED = ("SHUTOFF", "SHELVED", "SHELVED_OFFLOADED")


def may_be_running(server: Server | None) -> bool:
    """A paused or suspended server counts: it still has its filesystems mounted."""
    return server is not None and server.status not in _STOPPED


def refuse_if_it_takes_no_volume(server: Server, *, needs_login: bool) -> None:
    if server.is_locked:
        raise Failure(Code.SERVER_LOCKED, f"server {server.id} is locked, so it can't take a volume")
    if server.status not in (("ACTIVE",) if needs_login else ("ACTIVE", "SHUTOFF")):
        cause = f"server {server.id} is {server.status}, so it can't take a volume"
        raise Failure(Code.NEEDS_A_PERSON, cause, "make it active")


def standing(hosts: Iterable[FleetHost]) -> list[FleetHost]:
    return [host for host in hosts if not host.failures]


def jobs_of(work: Work) -> list[AnyJob]:
    return list(dict.fromkeys(job for _host, job in work))


async def for_each(
    context: TaskContext, hosts: Iterable[FleetHost], goal: str, look: Callable[[FleetHost], Awaitable[None]]
) -> None:
    """Side by side, so that the hosts share their reads. A `Failure` fails its host alone."""

    async def attempt(host: FleetHost) -> None:
        tracker = Tracker(context, goal)
        await tracker.attempt(look(host))
        note_failure(host, tracker)

    await asyncio.gather(*map(attempt, hosts))


async def server_of(context: TaskContext, host: FleetHost, *, is_required: bool = True) -> Server | None:
    """A server that is required is None only where check mode assumes it."""
    server = await context.cloud.nova.servers.find(host.server)
    if server:
        host.names[server.id] = host.name
    elif is_required:
        cure = f"name the server of {quoted(host.name)} in `stowage_server`, or check the cloud"
        host.warnings.append(assumed("server", host.server, is_check=context.assumes, cure=cure))
    return server


def note_failure(host: FleetHost, tracker: Tracker) -> None:
    if tracker.failure:
        details = {"ids": tracker.ids, "states": tracker.states}
        trace = {"traceback": tracker.traceback} if tracker.traceback else {}
        host.fail(tracker.goal, tracker.failure, tracker.request_id, **details, **trace)


async def check(context: TaskContext, work: Work) -> None:
    await check_each(context, jobs_of(work))
    for host, job in work:
        note_failure(host, job.tracker)


async def check_quota(context: TaskContext, work: Work) -> None:
    """A shortage fails each host that asks for what is short, and in the same words."""
    for shortage in await find_shortages(context, jobs_of(work)):
        concerned = set(shortage.jobs)
        goal = shortage.jobs[0].tracker.goal if len(concerned) == 1 else "start"
        for host in (host for host, job in work if job in concerned):
            host.fail(goal, shortage.failure)
    for host, job in work:  # a shortage has them checked again
        note_failure(host, job.tracker)


async def converge(context: TaskContext, work: Work) -> None:
    """For jobs that have been checked. In check mode, it tells the hosts what the check predicted."""
    if not context.is_check:
        await converge_all(context, [job for job in jobs_of(work) if not job.tracker.failure])
    for host, job in work:
        if job.tracker.changed:
            _note_change(context, host, job)
        note_failure(host, job.tracker)


async def carry_out(context: TaskContext, work: Work) -> None:
    """A host with a job that is refused gets none of its jobs done."""
    await check(context, work)
    await converge(context, [(host, job) for host, job in work if not host.failures])


def _note_change(context: TaskContext, host: FleetHost, job: AnyJob) -> None:
    host.actions += actions_of(job, host.names)
    if context.is_check and job.before:
        host.found.setdefault("removals", {}).update(job.removals(job.before))
    if context.wants_diff:
        label = " ".join(host.names.get(word, word) for word in job.label.split(" "))
        sides = {
            side: {key: host.names.get(each, each) if isinstance(each, str) else each for key, each in view.items()}
            for side, view in diff_of(job).items()
        }
        host.diffs.append(sides | {"before_header": label, "after_header": label})
