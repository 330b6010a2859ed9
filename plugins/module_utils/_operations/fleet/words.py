# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Saying what jobs did, and why they failed, in the words of the inventory and of the roles' variables."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from ..._cloud.records import Volume
from ..._engine.job import AnyJob
from ..._errors import Code, Failure, listed, quoted
from ..attachment.job import AttachmentJob
from ..copies.job import CopyJob
from ..volume.job import VolumeJob

_ID = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_VARIABLES = {
    "the option `cloud`": "`stowage_cloud`",
    "`cloud`": "`stowage_cloud`",
    "`timeout`": "`stowage_timeout`",
    "`stop_server`": "`stowage_move_stop_source`",
    "`auth` with an auth_url": "`stowage_cloud` a login",
    "run the task again": "run the role again",
}


def with_variables(text: str) -> str:
    """Advice about a module's option, as advice about the role's variable."""
    for option, variable in _VARIABLES.items():
        text = text.replace(option, variable)
    return text


def in_the_users_words(goal: str, failure: Failure, names: Mapping[str, str]) -> tuple[str, Failure]:
    """Ids stay where they tell namesakes apart, and in a cure, which may be a command."""

    def named(text: str) -> str:
        return re.sub(f'"({_ID})"|({_ID})', lambda found: name_for(found[1] or found[2]) or found[0], text)

    def name_for(resource_id: str) -> str | None:
        return quoted(names[resource_id]) if resource_id in names else None

    cause = failure.cause
    if failure.code is not Code.AMBIGUOUS_NAME:
        cause = named(re.sub(rf"(server \S+) \({_ID}\)", r"\1", cause))
    cure = with_variables(failure.cure)
    return named(goal), Failure(failure.code, cause, cure, request_id=failure.request_id, volume_id=failure.volume_id)


def volume_changes(job: VolumeJob) -> Iterator[tuple[str, str]]:
    """The kind of each change to a volume that was there before and after, and words such as "from 1 to 2 GiB"."""
    assert job.before
    assert job.seen
    before, after = job.view(job.before), job.view(job.seen)
    changed = [key for key in before if before[key] != after[key] and key != "is_multiattach"]
    if "name" in changed:
        yield "rename", f"from {before['name'] or 'no name'} to {after['name']}"
    if "volume_type" in changed:
        yield "retype", f"from {before['volume_type']} to {after['volume_type']}"
    if "size" in changed:
        yield "grow", f"from {before['size']} to {after['size']} GiB"
    if others := [key for key in changed if key not in ("name", "volume_type", "size")]:
        yield "change", " and ".join(others)


def size_and_source(job: VolumeJob, volume: Volume) -> str:
    source = job.wish.source
    parts = [f"{volume.size} GiB" if volume.size else "", f"from {source.kind} {source.name_or_id}" if source else ""]
    return " ".join(filter(None, parts))


def actions_of(job: AnyJob, names: Mapping[str, str]) -> list[str]:
    """For a job that has changed something, or would."""
    if isinstance(job, VolumeJob):
        return _volume_actions(job, names.get(job.wish.name, job.wish.name))
    if isinstance(job, AttachmentJob):
        return [_attachment_action(job, names.get(job.wish.volume, job.wish.volume), names)]
    assert isinstance(job, CopyJob)
    return _copy_actions(job, names[job.wish.volume or ""])


def _volume_actions(job: VolumeJob, name: str) -> list[str]:
    if not job.wish.is_present:
        return [f"began to delete {name}" if job.tracker.failure else f"deleted {name}"]
    if job.volume is None or job.before is None:
        return [f"began to change {name}"]
    if job.before.volume is None:
        return [f"created {name} ({size_and_source(job, job.volume)})"]
    sentences = {
        "rename": "renamed a volume {words}",
        "retype": "retyped {name} {words}",
        "grow": "grew {name} {words}",
        "change": "changed the {words} of {name}",
    }
    actions = [sentences[kind].format(name=name, words=words) for kind, words in volume_changes(job)]
    return actions or [f"began to change {name}" if job.tracker.failure else f"changed {name}"]


def _attachment_action(job: AttachmentJob, name: str, names: Mapping[str, str]) -> str:
    before = job.before
    if job.tracker.failure:
        return f"began to {'attach' if job.wish.is_present else 'detach'} {name}"
    if job.wish.is_present:
        return f"changed the attachment of {name}" if before and before.is_attached else f"attached {name}"
    server = names.get(job.wish.server, job.wish.server)
    was_running = before and before.server and before.server.status != "SHUTOFF"
    if job.wish.stop_server and was_running:
        return f"stopped {server} to detach {name}"
    return f"detached {name} from {server}"


def _copy_actions(job: CopyJob, name: str) -> list[str]:
    noun, actions = job.wish.noun, []
    if job.copy and job.copy.is_good and job.before and job.copy.id not in {copy.id for copy in job.before.copies}:
        actions.append(f"took {noun} {job.copy.name} of {name}")
    if pruned := [copy.name or copy.id for copy in job.pruned]:
        actions.append(f"pruned {noun}{'s' if len(pruned) > 1 else ''} {listed(pruned)} of {name}")
    if not job.wish.is_present:
        return [] if job.tracker.failure else [f"deleted {noun} {copy.name} of {name}" for copy in job.deleted]
    if job.tracker.failure and not actions:
        return [f"began to take a {noun} of {name}"]
    return actions
