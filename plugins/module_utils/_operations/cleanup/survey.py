# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""All that the classifier needs to know, from a few listings. If one of them fails, so does the survey."""

from __future__ import annotations

import asyncio
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from ..._cloud.cloud import Cloud
from ..._cloud.collection import reach
from ..._cloud.microversions import Feature
from ..._cloud.records import AttachmentRecord, Copy, Server, Volume, is_id


@dataclass(frozen=True)
class Survey:
    now: datetime
    """On the cloud's clock."""
    volumes: Sequence[Volume] = ()
    """In scope or not."""
    records: Mapping[str, Sequence[AttachmentRecord]] = field(default_factory=dict)
    """By volume id."""
    snapshots: Sequence[Copy] = ()
    servers: Mapping[str, Server] = field(default_factory=dict)
    deleted_server_ids: frozenset[str] = frozenset()
    """Proven."""


async def take_survey(cloud: Cloud, *, all_projects: bool) -> Survey:
    cinder, nova, query = cloud.cinder, cloud.nova, reach(all_projects=all_projects)
    has_records = (await cinder.offer()).has(Feature.ATTACHMENT_RECORDS)
    volumes, snapshots, listed_servers, listed_records = await asyncio.gather(
        cinder.volumes.every(**query),
        cinder.snapshots.every(**query),
        nova.servers.every(**query),
        cinder.attachment_records.every(**query) if has_records else asyncio.sleep(0, []),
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
    return Survey(
        cinder.clouds_time,
        volumes,
        {volume_id: tuple(of_volume.values()) for volume_id, of_volume in records.items()},
        snapshots,
        servers,
        frozenset(server_id for server_id, is_proven in zip(missing, proofs, strict=True) if is_proven),
    )
