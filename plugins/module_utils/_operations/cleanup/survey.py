# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""All that the classifier needs to know, from a few listings. If one of them fails, so does the survey."""

from __future__ import annotations

import asyncio
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from ..._clock import now
from ..._cloud.api import unless_forbidden
from ..._cloud.cinder import Cinder
from ..._cloud.cloud import Cloud
from ..._cloud.microversions import Feature
from ..._cloud.records import AttachmentRecord, Copy, Image, Server, Volume, parse_time
from ..._cloud.resources import reach
from ..._option_types import is_id
from .trimming import trimmed

# The actions in Cinder's messages that belong to a creation: scheduling, copying an image, and the driver's own part.
_CREATION_EVENTS = ("VOLUME_VOLUME_001_", "VOLUME_VOLUME_005_", "VOLUME_VOLUME_008_")


@dataclass(frozen=True)
class Survey:
    now: datetime
    """On the cloud's clock."""
    volumes: Sequence[Volume] = ()
    """All of them, since one outside the scope may depend on one inside it."""
    records: Mapping[str, Sequence[AttachmentRecord]] = field(default_factory=dict)
    """By volume id."""
    snapshots: Sequence[Copy] = ()
    servers: Mapping[str, Server] = field(default_factory=dict)
    deleted_server_ids: frozenset[str] = frozenset()
    """Only those whose deletion Nova has on record."""
    backups: Sequence[Copy] | None = ()
    """None where the cloud's policy hides them."""
    images_by_snapshot: Mapping[str, Image] = field(default_factory=dict)
    has_asked_glance: bool = False
    failed_creations: Mapping[str, datetime] = field(default_factory=dict)
    """By volume id, when Cinder last reported a failure to create it."""
    duration: timedelta = timedelta()
    possibly_used_ids: frozenset[str] = frozenset()
    """By Nova's history, which is read only for volumes that would otherwise be duplicates."""
    project_names: Mapping[str, str] = field(default_factory=dict)
    """By id, for a survey of all projects."""

    @property
    def began(self) -> datetime:
        return self.now - self.duration


async def take_survey(cloud: Cloud, *, all_projects: bool, cascade: bool) -> Survey:
    """Images matter only with `cascade`, since otherwise no snapshot is deleted."""
    began = now()
    cinder, nova, query = cloud.cinder, cloud.nova, reach(all_projects=all_projects)
    has_records = (await cinder.offer()).has(Feature.ATTACHMENT_RECORDS)
    volumes, snapshots, backups, listed_servers, listed_records, _ = await asyncio.gather(
        cinder.volumes.every_trimmed(trimmed, **query),
        cinder.snapshots.every(**query),
        unless_forbidden(cinder.backups.every(**query)),
        nova.servers.every(**query),
        cinder.attachment_records.every(**query) if has_records else asyncio.sleep(0, []),
        nova.servers.confirm_cells_are_up(),
    )
    records: dict[str, dict[str, AttachmentRecord]] = defaultdict(dict)
    for record in (*(record for volume in volumes for record in volume.records), *listed_records):
        if record.status != "detached":
            records[record.volume_id][record.id] = record
    servers = {server.id: server for server in listed_servers}
    holders = {record.server_id for of_volume in records.values() for record in of_volume.values()}
    unlisted = sorted(filter(is_id, holders - servers.keys()))
    servers |= {server.id: server for server in await asyncio.gather(*map(nova.servers.get, unlisted)) if server}
    missing = [server_id for server_id in unlisted if server_id not in servers]
    proofs = await asyncio.gather(*map(nova.is_proven_deleted, missing))
    asks_glance = cascade and bool(snapshots)
    images = await cloud.glance.images_by_snapshot() if asks_glance else {}
    may_have_failed = any(volume.status == "error" and not volume.json.get("service_uuid") for volume in volumes)
    failed_creations = await unless_forbidden(_failed_creations(cinder)) if may_have_failed else None
    return Survey(
        cinder.clouds_time,
        volumes,
        {volume_id: tuple(of_volume.values()) for volume_id, of_volume in records.items()},
        snapshots,
        servers,
        frozenset(server_id for server_id, is_proven in zip(missing, proofs, strict=True) if is_proven),
        backups,
        images,
        asks_glance,
        failed_creations or {},
        timedelta(seconds=now() - began),
        project_names=(await unless_forbidden(cloud.keystone.project_names()) if all_projects else None) or {},
    )


async def _failed_creations(cinder: Cinder) -> dict[str, datetime]:
    if not (await cinder.offer()).has(Feature.VOLUME_MESSAGES):
        return {}
    rows = await cinder.rows("/messages", "messages", wants=[Feature.VOLUME_MESSAGES, Feature.MESSAGE_FILTERS])
    return {
        row["resource_uuid"]: parse_time(row["created_at"])
        for row in sorted(rows, key=lambda row: str(row["created_at"]))
        if row.get("resource_uuid") and str(row.get("event_id")).startswith(_CREATION_EVENTS)
    }
