# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Telling the snapshots and backups that serve nothing from those that do. It is pure."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from ..._cloud.records import Copy, Volume
from ..._metadata import UNCONFIRMED, VOLUME_NAME
from ..copies.archive import BACKUP_SOURCES
from ..copies.ceph import failures_that_must_wait
from ..copies.retention import plan_pruning
from ..lease import is_long_dead
from .mark import copy_marked_until
from .policy import Policy
from .survey import Survey

# A backup may read its snapshot for this long.
_LONGEST_RUN = timedelta(days=1)


@dataclass(frozen=True)
class CopyVerdict:
    copy: Copy
    volume_name: str
    project_id: str | None
    age: timedelta
    kind: str
    evidence: str
    reason: str | None = None
    """Why it is kept."""
    delete_after: datetime | None = None


def classify_copies(survey: Survey, policy: Policy) -> list[CopyVerdict]:
    """A verdict for each copy in scope whose kind the policy has, largest first."""
    copies = [*survey.snapshots, *(survey.backups or ())]
    volumes = {volume.id: volume for volume in survey.volumes} if copies else {}
    inherited = {each for volume in volumes.values() for each in volume.replaced_ids}
    children = {volume.json.get("snapshot_id"): volume.id for volume in volumes.values()}
    verdicts = []
    for copy in copies:
        volume = volumes.get(copy.origin_id)
        finding = _find(copy, survey.now, has_volume=volume is not None or copy.origin_id in inherited)
        name = volume.name if volume else copy.metadata.get(VOLUME_NAME, "")
        if finding and finding[0] in policy.kinds and _is_in_scope(copy, volume, name, policy):
            project_id = _project_of(copy) or (volume.project_id if volume else None)
            verdict = CopyVerdict(copy, name, project_id, max(survey.now - copy.created_at, timedelta()), *finding)
            reason = _safeguard(verdict, policy, children)
            verdicts.append(replace(verdict, reason=reason, delete_after=copy_marked_until(copy, verdict.kind)))
    return sorted(_with_dependants(verdicts, copies, survey.now), key=lambda each: (-each.copy.size, each.copy.id))


def _find(copy: Copy, now: datetime, *, has_volume: bool) -> tuple[str, str] | None:
    if copy.is_in_error:
        return "failed_copy", f"It is in state {copy.status}."
    if copy.is_claim:
        return ("abandoned_copy", "The run that took it never finished.") if is_long_dead(copy, now) else None
    if (UNCONFIRMED in copy.metadata or copy.series == BACKUP_SOURCES) and now - copy.created_at > _LONGEST_RUN:
        return "abandoned_copy", "The run that took it never finished."
    if copy.noun == "backup" and not has_volume:
        return "orphaned_backup", f"Its volume, {copy.origin_id}, is gone. It may be all that is left of that data."
    return None


def _is_in_scope(copy: Copy, volume: Volume | None, name: str, policy: Policy) -> bool:
    """Names and metadata are those of its volume. An id must be its own, so that an approval covers nothing else."""
    return policy.scope.covers(Volume({"id": copy.id, "name": name, "metadata": volume.metadata if volume else {}}))


def _project_of(copy: Copy) -> str | None:
    return copy.json.get("os-extended-snapshot-attributes:project_id") or copy.json.get(
        "os-backup-project-attr:project_id"
    )


def _safeguard(verdict: CopyVerdict, policy: Policy, children: Mapping[str | None, str]) -> str | None:
    copy = verdict.copy
    if verdict.kind == "orphaned_backup" and policy.described & {verdict.volume_name, copy.origin_id}:
        return "The inventory describes its volume."
    if copy.id in children:
        return f"Volume {children[copy.id]} was made from it."
    return "It is more recent than min_age." if verdict.age < policy.min_age else None


def _with_dependants(verdicts: Sequence[CopyVerdict], copies: Sequence[Copy], now: datetime) -> Iterator[CopyVerdict]:
    """A backup stays while one that stays depends on it."""
    candidates = {verdict.copy.id for verdict in verdicts if not verdict.reason}
    siblings: dict[tuple[str, str], list[Copy]] = defaultdict(list)
    for copy in copies if candidates else ():
        siblings[copy.noun, copy.volume_id].append(copy)
    held_back: dict[str, str] = {}
    for group in siblings.values():
        if going := [copy for copy in group if copy.id in candidates]:
            pruning = plan_pruning(group, going, failures_that_must_wait(group, now))
            held_back |= {copy.id: f"It must stay, as {reason}." for copy, reason in pruning.held_back}
    return (replace(each, reason=held_back[each.copy.id]) if each.copy.id in held_back else each for each in verdicts)
