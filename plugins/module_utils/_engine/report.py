# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The part of a task's result that is the same for every module."""

from __future__ import annotations

from collections.abc import Awaitable, Mapping, Sequence

from .._cloud.preview import RESULT_KEY
from .._cloud.wire import Json
from .._errors import Failure
from .context import TaskContext
from .job import AnyJob
from .tracker import Tracker

_DEPEND_ON_THE_PLACE = ("not_found", "ambiguous_name", "login_refused", "forbidden", "bad_config")


def report(
    context: TaskContext, jobs: Sequence[AnyJob], resources: Mapping[str, Sequence[Json | None]], *, is_single: bool
) -> Json:
    """`resources` has, under each singular key, one entry for each job: None where there is nothing to return."""
    items = [job.tracker for job in jobs]
    # A failed check stops the list, so what check mode predicted for the other items would not happen.
    is_void = context.is_check and any(tracker.failure for tracker in items)
    changed = [job for job in jobs if job.tracker.changed and not is_void]
    result: Json = {"changed": bool(changed), **failure_report(items)}
    if context.is_check:
        removals = {key: value for job in changed if job.before for key, value in job.removals(job.before).items()}
        result |= {RESULT_KEY: removals} if removals else {}
    for key, entries in resources.items():
        result[f"{key}s"] = list(entries) if any(entries) else []
        if is_single and entries[0]:
            result[key] = entries[0]
    if is_single:
        return result | {"diff": diff_of(jobs[0])}
    result["outcomes"] = [_outcome(job, is_void=is_void) for job in jobs]
    if context.wants_diff:
        result["diff"] = [diff_of(job) | {"before_header": job.label, "after_header": job.label} for job in changed]
    return result


async def look_up(context: TaskContext, goal: str, search: Awaitable[Json]) -> Json:
    """The whole result of a module that only reads."""
    tracker = Tracker(context, goal)
    return {"changed": False, **(await tracker.attempt(search) or {}), **failure_report([tracker])}


def refusal(goal: str, failure: Failure) -> Json:
    """The whole result of a task that failed before any item began."""
    entry = failure.entry(goal)
    return {"changed": False, "failed": True, "msg": entry["msg"], "failures": [entry]}


def say_where(result: Json, place: Json) -> None:
    """Adds the cloud, region and project to a result, and to each failure that they may explain."""
    result["cloud"] = place
    where = ", ".join(f"{'cloud' if part == 'name' else part} {name}" for part, name in place.items() if name)
    for position, failure in enumerate(result.get("failures", ())):
        if failure["code"] in _DEPEND_ON_THE_PLACE:
            sentence = failure["msg"].removesuffix(".")
            failure["msg"] = f"{sentence} (in {where})."
            if position == 0:
                result["msg"] = result["msg"].replace(sentence, failure["msg"].removesuffix("."))


def failure_report(items: Sequence[Tracker]) -> Json:
    failures: list[Json] = [
        tracker.failure.entry(tracker.goal, tracker.request_id) | {"ids": tracker.ids, "states": tracker.states}
        for tracker in items
        if tracker.failure
    ]
    if not failures:
        return {}
    message = failures[0]["msg"]
    if len(failures) > 1:
        message = f"{message[:-1]} (the first of {len(failures)} failures, all listed in `failures`)."
    result: Json = {"failed": True, "msg": message, "failures": failures}
    if trace := next((tracker.traceback for tracker in items if tracker.traceback), None):
        result["traceback"] = trace
    return result


def diff_of(job: AnyJob) -> Json:
    sides = {"before": job.before, "after": job.seen}
    return {side: {} if seen is None else job.view(seen) for side, seen in sides.items()}


def _outcome(job: AnyJob, *, is_void: bool) -> Json:
    tracker = job.tracker
    if tracker.failure:
        outcome = "failed"
    elif job.has_work or (is_void and tracker.changed):
        outcome = "not_tried"
    else:
        outcome = "changed" if tracker.changed else "ok"
    return {
        "item": job.label,
        "outcome": outcome,
        "changed": tracker.changed and not is_void,
        "code": tracker.failure.code.name.lower() if tracker.failure else None,
        "ids": tracker.ids,
    }
