# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The playbook `plan`: every difference between the inventory and the cloud, as rows of a table."""

from __future__ import annotations

import asyncio
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..._cloud.records import Server, Volume
from ..._engine.context import TaskContext
from ..._engine.job import AnyJob
from ..._engine.quota_check import find_shortages
from ..._errors import Code, Failure
from ..attachment.root import devices_in_cinder, is_root
from ..volume.job import VolumeJob
from ..volume.plan import VolumePlan, plan_volume
from ..volume.rounding import smallest_size
from ..volume.steps import VolumeObservation
from .host import END, FleetHost
from .placements import Placement, survey
from .words import in_the_users_words, size_and_source, volume_changes
from .work import for_each, server_of, standing

_BLINDING = (
    Code.BAD_CONFIG,
    Code.LOGIN_REFUSED,
    Code.UNTRUSTED_CERTIFICATE,
    Code.FORBIDDEN,
    Code.RATE_LIMITED,
    Code.CLOUD_UNAVAILABLE,
    Code.TIMEOUT,
    Code.INTERNAL_ERROR,
)


class Comparison(VolumeJob):
    """Plans past the two refusals that are differences, so that a volume's other differences show too."""

    def is_larger(self, volume: Volume | None) -> bool:
        return volume is not None and self.wish.size is not None and self.wish.size < smallest_size(volume)

    def plan(self, seen: VolumeObservation) -> VolumePlan:
        size = None if self.is_larger(seen.volume) else self.wish.size
        return plan_volume(replace(self.wish, size=size, retype="migrate"), seen)


async def compare(context: TaskContext, hosts: Sequence[FleetHost]) -> None:
    context = replace(context, is_check=True, follows_other_tasks=False)
    own: dict[str, list[Placement]] = defaultdict(list)
    for placement in (placements := await survey(context, hosts, Comparison)):
        own[placement.host.name].append(placement)
        for kind, detail in _differences(placement):
            _add_row(placement.host, placement.entry["name"], kind, detail)

    async def find_the_undescribed(host: FleetHost) -> None:
        server = own[host.name][0].server if host.entries else await server_of(context, host, is_required=False)
        described = {each.existing.id for each in own[host.name] if each.existing}
        # An entry that couldn't be looked up may stand for any of them.
        if server and all(each.volume_job.before for each in own[host.name]):
            for volume in await _other_volumes(context, server, described):
                _add_row(host, volume.name or volume.id, "not_described", f"attached, {volume.size} GiB")

    whole_hosts = [host for host in standing(hosts) if not host.settings["is_selection"]]
    await for_each(context, whole_hosts, "list its volumes", find_the_undescribed)
    owners: dict[AnyJob, Placement] = {each.volume_job: each for each in placements}
    for shortage in await find_shortages(context, list(owners)):
        first = owners[shortage.jobs[0]]
        is_alone = len(shortage.jobs) == 1
        row = {"host": first.host.name, "volume": first.entry["name"]} if is_alone else {"host": None, "volume": None}
        first.host.rows.append(row | {"kind": "past_quota", "detail": shortage.failure.cause})
    for host in hosts:
        host.step = END


def _add_row(host: FleetHost, volume: str, kind: str, detail: str) -> None:
    host.rows.append({"host": host.name, "volume": volume, "kind": kind, "detail": detail})


def _differences(placement: Placement) -> Iterator[tuple[str, str]]:
    job, attaching = placement.volume_job, placement.attachment_job
    assert isinstance(job, Comparison)
    if placement.conflict:
        yield "conflict", placement.conflict.cause
    for failure in (*placement.mistakes, job.tracker.failure, attaching.tracker.failure if attaching else None):
        if failure:
            yield from _obstacle(placement, failure)
    existing, expected = placement.existing, placement.expected
    if existing and job.is_larger(existing):
        yield "larger", f"it has {existing.size} GiB, and the entry says {job.wish.size}"
    if expected and not existing:
        yield "create", size_and_source(job, expected)
        return
    for kind, words in volume_changes(job) if expected else ():
        is_refused = kind == "retype" and job.wish.retype == "refuse"
        yield kind, f"{words}, which needs `retype` in the entry" if is_refused else words
    if attaching and attaching.before and attaching.tracker.changed:
        yield ("change", "delete_on_termination") if attaching.before.is_attached else ("attach", "it isn't attached")


def _obstacle(placement: Placement, failure: Failure) -> Iterator[tuple[str, str]]:
    """One that keeps the plan from knowing the cloud fails the host. Any other is a difference."""
    if failure.code in _BLINDING:
        placement.host.fail(placement.goal, failure)
        return
    _goal, worded = in_the_users_words("", failure, placement.host.names)
    yield "held_elsewhere" if failure.code is Code.HELD_ELSEWHERE else "problem", worded.cause


async def _other_volumes(context: TaskContext, server: Server, described: set[str]) -> list[Volume]:
    """Nobody has to describe a root volume."""
    if server.volumes.keys() <= described:
        return []
    found = filter(None, await asyncio.gather(*map(context.cloud.cinder.volumes.get, server.volumes)))
    volumes = sorted(found, key=lambda volume: (volume.name, volume.id))
    devices = devices_in_cinder(server, volumes)
    return [volume for volume in volumes if volume.id not in described and not is_root(server, volume, devices)]
