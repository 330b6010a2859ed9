# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Every entry of every host beside what the cloud has, and what stands in the way of each. Nothing here writes."""

from __future__ import annotations

import asyncio
import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ..._cloud.records import Server, Volume
from ..._cloud.wire import Json
from ..._engine.context import TaskContext
from ..._engine.scheduler import check_each
from ..._errors import Failure, invalid, listed, quoted
from ..._options import merged
from ..attachment.job import AttachmentJob
from ..attachment.steps import AttachmentWish
from ..lookup import Named, not_found
from ..volume.job import VolumeJob
from ..volume.wish import ENTRY, wish_from
from .host import Entry, FleetHost
from .work import for_each, server_of


@dataclass(eq=False)
class Placement:
    """One entry of one host. Hosts that share a volume share its job."""

    host: FleetHost
    entry: Entry
    volume_job: VolumeJob
    server: Server | None = None
    attachment_job: AttachmentJob | None = None
    conflict: Failure | None = None
    """With another entry."""
    mistakes: list[Failure] = field(default_factory=list)

    @property
    def goal(self) -> str:
        return f"provide volume {quoted(self.entry['name'])}"

    @property
    def existing(self) -> Volume | None:
        return self.volume_job.before.volume if self.volume_job.before else None

    @property
    def expected(self) -> Volume | None:
        """As it will be, if the volume's own changes can be made."""
        return self.volume_job.outlook.volume if self.volume_job.outlook else None

    def attaching(self, context: TaskContext, volume: Volume) -> AttachmentJob:
        server = self.server
        self.host.names |= {volume.id: self.entry["name"]} if volume.id else {}
        ends = server.id if server else self.host.server, volume.id or self.entry["name"]
        wish = AttachmentWish(*ends, **self.entry["attachment"])
        return AttachmentJob(context, wish, expected=volume, found=(server, Named(volume)) if server else None)


async def survey(
    context: TaskContext, hosts: Sequence[FleetHost], job_type: type[VolumeJob] = VolumeJob
) -> list[Placement]:
    """A host whose server can't be found has failed afterwards. Every other obstacle is left in a placement."""
    placements = _placements(context, hosts, job_type)
    servers: dict[str, Server | None] = {}

    async def find_server(host: FleetHost) -> None:
        servers[host.name] = await server_of(context, host)

    await asyncio.gather(
        for_each(context, (host for host in hosts if host.entries), "find the server", find_server),
        check_each(context, list(dict.fromkeys(each.volume_job for each in placements))),
    )
    for placement in placements:
        placement.server = servers.get(placement.host.name)
        placement.mistakes = list(_mistakes(placement))
        volume = placement.expected or placement.existing
        if volume and (placement.server or context.assumes):
            placement.attachment_job = placement.attaching(context, volume)
    await asyncio.gather(
        _find_conflicts(context, placements),
        check_each(context, [each.attachment_job for each in placements if each.attachment_job]),
    )
    return placements


def _placements(context: TaskContext, hosts: Iterable[FleetHost], job_type: type[VolumeJob]) -> list[Placement]:
    wanted: dict[str, list[Json]] = defaultdict(list)
    for entry in (entry for host in hosts for entry in host.entries):
        wanted[entry["reference"]].append(entry["volume"])
    agreed = {reference: _together(wishes) for reference, wishes in wanted.items() if not _disagreement(wishes)}
    jobs: dict[str, VolumeJob] = {}
    placements = []
    for host in hosts:
        for entry in host.entries:
            options = agreed.get(entry["reference"], entry["volume"])
            if (key := json.dumps(options)) not in jobs:
                jobs[key] = job_type(context, wish_from(dict.fromkeys(ENTRY["options"]) | options))
            host.names[entry["reference"]] = entry["name"]
            placements.append(Placement(host, entry, jobs[key]))
    return placements


def _together(wishes: Iterable[Json]) -> Json:
    options: Json = {}
    for wish in wishes:
        options = merged(options, wish)
    return options


def _disagreement(wishes: Iterable[Json]) -> str | None:
    """A key to which two entries give different values."""
    values: Json = {}
    for wish in wishes:
        metadata = {f"metadata.{key}": value for key, value in wish.get("metadata", {}).items()}
        for key, value in (wish | metadata).items():
            if key != "metadata" and values.setdefault(key, value) != value:
                return str(key)
    return None


def _mistakes(placement: Placement) -> Iterable[Failure]:
    if placement.volume_job.outlook and placement.expected is None:  # check mode would assume it
        yield not_found("volume", placement.entry["name"], "check the name, or give a `size` or a source to create it")
    if (volume := placement.expected) and (mistake := unsafe_to_mount(placement.entry, volume)):
        yield mistake


def unsafe_to_mount(entry: Entry, volume: Volume) -> Failure | None:
    if not (entry["mount"] and volume.is_multiattach) or entry["mount_shared"]:
        return None
    return invalid(
        f"volume {quoted(entry['name'])} is multiattach, and two servers that mount it would ruin its filesystem",
        "leave out its `mount`, or set `mount_shared` on the one host that is to mount it",
    )


async def _find_conflicts(context: TaskContext, placements: Sequence[Placement]) -> None:
    by_volume: dict[str, list[Placement]] = defaultdict(list)
    for placement in placements:
        by_volume[placement.existing.id if placement.existing else placement.entry["reference"]].append(placement)
    by_new_name: dict[str, list[Placement]] = defaultdict(list)
    for group in by_volume.values():
        first = group[0]
        if first.expected and first.expected.name != (first.existing.name if first.existing else None):
            by_new_name[first.expected.name].append(first)
        if len(group) > 1:
            conflict = _conflict_in(group, may_be_shared=await _may_be_shared(context, first))
            for placement in group:
                placement.conflict = conflict
    for name, group in by_new_name.items():
        cause = f"{listed(each.host.name for each in group)} would give the name {quoted(name)} to different volumes"
        for placement in group if len(group) > 1 else ():
            placement.conflict = invalid(cause, "give each volume its own name")


def _conflict_in(group: Sequence[Placement], *, may_be_shared: bool) -> Failure | None:
    names = {each.host.name for each in group}
    if len(names) < len(group):
        entries = listed({quoted(each.entry["name"]) for each in group})
        return invalid(f"one host lists that volume twice, as {entries}", "keep one of the two entries")
    if not may_be_shared:
        cure = "keep it in one host's `stowage_volumes`, or give it a multiattach volume type"
        return invalid(f"{listed(names)} each list it, and it can be attached to one server only", cure)
    if key := _disagreement(each.entry["volume"] for each in group):
        return invalid(f"{listed(names)} share it, and their entries differ in `{key}`", "make the entries agree")
    if len(mounters := [each.host.name for each in group if each.entry["mount"] and each.entry["mount_shared"]]) > 1:
        cause = f"{listed(mounters)} would each mount it, which would ruin its filesystem"
        return invalid(cause, "set `mount` and `mount_shared` on one host only")
    return None


async def _may_be_shared(context: TaskContext, placement: Placement) -> bool:
    """In doubt it may: a cloud can hide what its types do, and Nova still refuses a second attach."""
    job = placement.volume_job
    if placement.existing:
        return placement.existing.is_multiattach or bool(placement.expected and placement.expected.is_multiattach)
    if job.before is None or placement.expected is None or placement.expected.is_multiattach:
        return True
    volume_type = job.before.volume_type
    if volume_type is None and job.wish.source is None:
        try:
            volume_type = await context.cloud.cinder.default_type()
        except Failure:
            return True
    return volume_type is None or volume_type.is_multiattach is not False
