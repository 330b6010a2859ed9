# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The module `volume_info`."""

from __future__ import annotations

import asyncio
import json
from collections import defaultdict
from collections.abc import Awaitable, Iterable, Mapping
from itertools import chain

from .._cloud.cinder import Cinder
from .._cloud.records import Server, Volume
from .._cloud.resources import reach, without_losers
from .._cloud.shapes import block_storage_shape
from .._cloud.wire import Json
from .._engine.context import TaskContext
from .._engine.report import look_up
from .._option_types import FLAG, METADATA_FILTER, SELECTOR, is_id, many
from .._options import Options, suboptions
from .lookup import assumed
from .operation import Operation
from .volume.steps import has_type

_SPEC = suboptions(
    dict.fromkeys(("name", "status", "server", "volume_type"), SELECTOR)
    | {"volumes": many(SELECTOR), "metadata": METADATA_FILTER, "all_projects": FLAG, "details": FLAG},
    mutually_exclusive=[["name", "volumes"]],
)
_GOAL = "look up volumes"


def has_metadata(volume: Volume, wanted: Mapping[str, str | None]) -> bool:
    """None stands for any value."""
    return all(key in volume.metadata and value in (None, volume.metadata[key]) for key, value in wanted.items())


async def _search(context: TaskContext) -> Json:
    options, cinder = context.options, context.cloud.cinder
    result: Json = {}
    server = None
    if wanted_server := options["server"]:
        server = await context.cloud.nova.servers.find(wanted_server)
        if server is None:
            context.warn(assumed("server", wanted_server, is_check=context.is_check))
            return {"volumes": []}
        result["server"] = _server_summary(server)
    volume_type = await cinder.find_type(options["volume_type"]) if options["volume_type"] else None
    metadata = options["metadata"] or {}
    volumes = [
        volume
        for volume in await _candidates(cinder, options, server, metadata)
        if (not options["status"] or volume.status == options["status"].lower())
        and has_metadata(volume, metadata)
        and (server is None or volume.id in server.volumes)
        and (volume_type is None or has_type(volume, volume_type))
    ]
    if options["volumes"] is not None:
        ids: dict[str, list[str]] = defaultdict(list)
        for volume in volumes:
            ids[volume.name].append(volume.id)
        returned = {volume.id for volume in volumes}
        result["matches"] = [[each.lower()] if each.lower() in returned else ids[each] for each in options["volumes"]]
    if options["details"] is False:
        summaries = (Volume({"id": volume.id, "name": volume.name}) for volume in volumes)
        return result | {"volumes": [block_storage_shape("volume", summary) for summary in summaries]}
    reserved = [volume for volume in volumes if volume.status in ("reserved", "attaching")]
    records = dict(zip((v.id for v in reserved), await asyncio.gather(*map(cinder.records_of, reserved)), strict=True))
    shapes = [
        block_storage_shape("volume", volume)
        | {"holders": sorted({*volume.attachments, *(record.server_id for record in records.get(volume.id, ()))})}
        for volume in volumes
    ]
    return result | {"volumes": shapes}


async def _candidates(
    cinder: Cinder, options: Options, server: Server | None, metadata: Mapping[str, str | None]
) -> list[Volume]:
    everywhere = reach(all_projects=bool(options["all_projects"]))
    names = [options["name"]] if options["name"] else options["volumes"]
    if names is not None:
        return await _gathered(_named(cinder, name, everywhere) for name in names)
    if server:
        return await _gathered(cinder.volumes.where("id", volume_id) for volume_id in server.volumes)
    query = dict(everywhere)
    if options["status"]:
        query["status"] = options["status"].lower()
    # Cinder reads the filter as a Python literal, which matches JSON only for plain ASCII.
    if exact := {key: value for key, value in metadata.items() if value is not None and (key + value).isascii()}:
        query["metadata"] = json.dumps(exact)
    return await cinder.volumes.every(**query)


async def _named(cinder: Cinder, name_or_id: str, everywhere: Mapping[str, str]) -> list[Volume]:
    matches = await cinder.volumes.matching(name_or_id) if not everywhere or is_id(name_or_id) else []
    if everywhere and not matches:
        return [
            match for match in await cinder.volumes.every(name=name_or_id, **everywhere) if match.name == name_or_id
        ]
    return without_losers(matches)


async def _gathered(searches: Iterable[Awaitable[list[Volume]]]) -> list[Volume]:
    return list({volume.id: volume for volume in chain.from_iterable(await asyncio.gather(*searches))}.values())


def _server_summary(server: Server) -> Json:
    return {
        "id": server.id,
        "name": server.name,
        "status": server.status,
        "is_locked": server.is_locked,
        "availability_zone": server.zone,
    }


OPERATION = Operation(_GOAL, _SPEC, lambda context: look_up(context, _GOAL, _search(context)))
