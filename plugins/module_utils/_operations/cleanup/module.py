# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The modules `volume_orphan_info` and `volume_cleanup`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from ..._cloud.records import Stored
from ..._cloud.wire import Json
from ..._engine.context import TaskContext
from ..._engine.report import failure_report
from ..._engine.scheduler import carry_out
from ..._engine.tracker import Tracker
from ..._errors import Code, Failure, invalid, listed
from ..._option_types import duration
from ..._options import Options, suboptions
from ..operation import Operation
from . import documents
from .brief_use import possibly_used
from .classify import Verdict, classify
from .copy_job import copy_fate, jobs_by_copy
from .findings import Groups, cut_to_fit, entry_for, entry_for_copy, largest_first, summarise, total_of_copies
from .job import OrphanJob
from .mark import timestamp
from .offspring import OffspringWatch
from .plan import Sweep, fate, has_changed
from .policy import CLEANUP_OPTIONS, DEFAULT_KINDS, KINDS, REPORT_OPTIONS, SCOPES, Policy, policy_from
from .stray_copies import classify_copies
from .survey import Survey, take_survey

_ACTED = ("deleted", "repaired", "marked")
_LONGEST_DIFF = 200


async def _report(context: TaskContext) -> Json:
    policy, prices = policy_from(context.options, KINDS), context.options["price"]
    tracker = Tracker(context, "look for orphans")
    if not (found := await tracker.attempt(_find(context, policy))):
        return {"changed": False, **failure_report([tracker])}
    verdicts, survey = found
    orphans = [entry_for(verdict, prices) for verdict in verdicts if not verdict.reason]
    kept = [entry_for(verdict, prices) for verdict in verdicts if verdict.reason]
    copies = [entry_for_copy(verdict, prices) for verdict in classify_copies(survey, policy)]
    groups = {"orphans": orphans, "copies": copies, "kept": kept}
    return {"changed": False, **_publish(context, orphans, groups, survey)}


async def _clean_up(context: TaskContext) -> Json:
    options = context.options
    if not options["whole_project"] and all(options[name] is None for name in SCOPES):
        raise invalid("there is no scope", "give `name_pattern`, `metadata`, `volumes` or `whole_project: true`")
    policy, prices = policy_from(options, DEFAULT_KINDS), options["price"]
    grace = duration(options["grace"])
    tracker = Tracker(context, "clean up")
    if not (found := await tracker.attempt(_find(context, policy))):
        return {"changed": False, **failure_report([tracker])}
    verdicts, survey = found
    now = survey.now
    sweep = Sweep(now, grace, options["backup_first"])
    strays = classify_copies(survey, policy)
    doomed: list[Stored] = [verdict.volume for verdict in verdicts if fate(verdict, sweep) == "deleted"]
    _check_caps(options, [*doomed, *(each.copy for each in strays if copy_fate(each, sweep) == "deleted")])
    watch = OffspringWatch(context.cloud, survey, all_projects=options["all_projects"])
    jobs = {v.volume.id: OrphanJob(context, v, sweep, watch) for v in verdicts if fate(v, sweep) in _ACTED}
    await carry_out(context, list(jobs.values()))
    copy_jobs = jobs_by_copy(context.having(wait=True), strays, sweep)
    await carry_out(context, list(dict.fromkeys(copy_jobs.values())))
    groups: dict[str, list[Json]] = {name: [] for name in (*_ACTED, "kept")}
    orphans = []
    for verdict in verdicts:
        job = jobs.get(verdict.volume.id)
        entry = entry_for(verdict, prices)
        if job and job.backup and job.backup.status == "available":
            entry["backup_id"] = job.backup.id
        outcome = _outcome(job) if job else fate(verdict, sweep)
        if outcome == "marked":
            entry["delete_after"] = timestamp(now + sweep.grace_for(verdict))
        groups.get(outcome, groups["kept"]).append(entry if outcome in _ACTED else entry | {"reason": outcome})
        orphans += [] if verdict.reason else [entry]
    for stray in strays:
        entry, copy_job = entry_for_copy(stray, prices), copy_jobs.get(stray.copy.id)
        outcome = copy_job.outcome(stray) if copy_job else copy_fate(stray, sweep)
        entry |= {"delete_after": timestamp(now + grace)} if outcome == "marked" else {}
        groups.get(outcome, groups["kept"]).append(entry if outcome in _ACTED else entry | {"reason": outcome})
    items = [job.tracker for job in jobs.values()] + [job.tracker for job in dict.fromkeys(copy_jobs.values())]
    result = {"changed": any(each.changed for each in items), **failure_report(items)}
    return result | _publish(context, orphans, groups, survey) | ({"diff": _diff(groups)} if context.wants_diff else {})


async def _find(context: TaskContext, policy: Policy) -> tuple[list[Verdict], Survey]:
    options = context.options
    if options["report_dir"]:
        documents.prepare(options["report_dir"])
    survey = await take_survey(context.cloud, all_projects=options["all_projects"], cascade=policy.cascade)
    if not options["all_projects"]:
        policy = replace(policy, scope=replace(policy.scope, project_id=await context.cloud.project_id()))
    known = chain(survey.volumes, survey.snapshots, survey.backups or ())
    if policy.scope.ids and (unknown := policy.scope.ids - {each.id for each in known}):
        context.warn(f"These volumes don't exist, or are another project's: {listed(unknown)}.")
    verdicts = list(classify(survey, policy))
    duplicates = [each.volume for each in verdicts if each.kind == "duplicate" and not each.volume.is_scratch]
    servers = survey.servers.values()
    if used := await possibly_used(context.cloud.nova, duplicates, servers, all_projects=options["all_projects"]):
        verdicts = list(classify(replace(survey, possibly_used_ids=used), policy))
    return largest_first(verdicts), survey


def _check_caps(options: Options, doomed: Sequence[Stored]) -> None:
    amounts = {"max_count": (len(doomed), "volumes"), "max_size": (sum(each.size for each in doomed), "GiB")}
    for cap, (amount, unit) in amounts.items():
        if options[cap] is not None and amount > options[cap]:
            raise Failure(Code.CAP_EXCEEDED, f"this run would delete {amount} {unit}, and `{cap}` is {options[cap]}")


def _outcome(job: OrphanJob) -> str:
    """As `fate`, but for what came of it."""
    if job.tracker.failure:
        return f"Cleanup failed: {job.tracker.failure.cause}."
    if job.fate != "deleted" or job.context.is_check or job.seen is None:
        return job.fate
    is_going = job.seen.volume is None or job.seen.volume.status == "deleting"
    if is_going or (job.has_sent_delete and job.tracker.changed and not has_changed(job.verdict, job.seen)):
        return "deleted"
    return "It was used or changed after the listing."


def _publish(context: TaskContext, orphans: Sequence[Json], groups: Groups, survey: Survey) -> Json:
    options = context.options
    summary = summarise(orphans, groups, survey.now, is_priced=options["price"] is not None)
    summary["all_snapshots"] = total_of_copies(survey.snapshots, options["price"])
    summary["all_backups"] = total_of_copies(survey.backups or (), options["price"])
    if names := survey.project_names:
        summary["project_names"] = {key: names[key] for key in summary["by_project"] if key in names}
        for entry in (entry for entries in groups.values() for entry in entries):
            entry["project_name"] = names.get(entry["project_id"])
    if options["price"] is not None and (unpriced := {e["volume_type"] for e in orphans if "monthly_cost" not in e}):
        context.warn(f"`price` has no `default` and none for {listed(unpriced)}, so the cost leaves those out.")
    result: Json = (
        {**groups, "summary": summary | {"left_out": 0}} if options["full_result"] else cut_to_fit(groups, summary)
    )
    if options["report_dir"]:
        result["report_files"] = documents.write(options["report_dir"], groups, summary, is_check=context.is_check)
    if left_out := result["summary"]["left_out"]:
        rest = f"see {result['report_files'][1]}" if options["report_dir"] else "set `report_dir`"
        context.warn(
            f"To fit AWX's limit the result leaves out {left_out} entries; for all, {rest} or set `full_result`."
        )
    return result


def _diff(groups: Groups) -> list[Json]:
    """Each volume is a line that is taken away."""
    headers = {"deleted": "deleted now", "marked": "marked for deletion", "repaired": "freed from a deleted server"}
    diffs = []
    for name, header in headers.items():
        lines = [
            f"{documents.one_line(entry['name'])[:80]} ({entry['id']}), {entry['size']} GiB, {entry['kind']}"
            + (f", after {entry['delete_after']}" if name == "marked" else "")
            for entry in groups[name][:_LONGEST_DIFF]
        ]
        lines += [f"and {rest} more"] if (rest := len(groups[name]) - len(lines)) else []
        if lines:
            diffs.append(
                {"before_header": header, "after_header": header, "before": "\n".join([*lines, ""]), "after": ""}
            )
    return diffs


REPORT = Operation("look for orphans", suboptions(REPORT_OPTIONS), _report)
CLEANUP = Operation("clean up", suboptions(CLEANUP_OPTIONS), _clean_up)
