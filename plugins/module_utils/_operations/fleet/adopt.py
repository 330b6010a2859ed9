# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The cloud's half of the playbook `adopt`: an entry for each volume that a host's server holds."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence

from ..._cloud.records import Volume
from ..._cloud.wire import Json
from ..._engine.context import TaskContext
from ..._option_types import is_id
from ..._text import LONGEST_TEXT
from .host import FleetHost
from .work import for_each, may_be_running, server_of


async def list_holdings(context: TaskContext, hosts: Sequence[FleetHost]) -> None:
    cinder = context.cloud.cinder

    async def row_for(volume_id: str) -> Json | None:
        volume = await cinder.volumes.get(volume_id)
        if volume is None:
            return None
        namesakes = await cinder.volumes.named(volume.name) if _can_be_typed(volume.name) else []
        entry = entry_for(volume, is_name_its_own=[each.id for each in namesakes] == [volume.id])
        return {"id": volume.id, "name": volume.name, "is_multiattach": volume.is_multiattach, "entry": entry}

    async def list_them(host: FleetHost) -> None:
        server = await server_of(context, host)
        host.rows = list(filter(None, await asyncio.gather(*map(row_for, server.volumes if server else ()))))
        host.rows.sort(key=lambda row: (not row["name"], row["name"], row["id"]))
        host.found["is_running"] = may_be_running(server)

    await for_each(context, hosts, "list the server's volumes", list_them)
    for host in hosts:
        host.go_on_to("adopt")


def entry_for(volume: Volume, *, is_name_its_own: bool) -> Json:
    """It has only what `provision` would read back unchanged."""
    entry: Json = {"name": volume.name} if is_name_its_own else {"id": volume.id}
    entry["size"] = volume.size
    texts = {"volume_type": volume.volume_type, "description": volume.description}
    return entry | {key: text for key, text in texts.items() if _is_kept_whole(text)}


def _is_kept_whole(text: str) -> bool:
    return 0 < len(text) <= LONGEST_TEXT and text == text.strip() and "\0" not in text


def _can_be_typed(name: str) -> bool:
    """`stowage_only` splits text at commas and newlines."""
    return _is_kept_whole(name) and name.isprintable() and "," not in name and not is_id(name)
