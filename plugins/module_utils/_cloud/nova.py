# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The calls to Nova."""

from __future__ import annotations

from collections.abc import Iterable

from .._errors import Code, Missing, Unclear, listed
from .api import Api, path_of
from .microversions import Feature, Service
from .once import Once
from .records import Action, Record, Server
from .resources import Kind, Resources
from .wire import Json, Reply, Transport

_DETAILS = (Feature.SERVER_LOCKS, Feature.SERVER_DESCRIPTION)
_SERVERS = Kind("server", "servers", Server, _DETAILS, rows_per_request=15, is_name_a_pattern=True)
_FULL_SERVER = (*_DETAILS, Feature.EMBEDDED_FLAVOR, Feature.SERVER_GROUPS)


class Servers(Resources[Server]):
    """Nova leaves the servers of a cell that is down out of a search, and says nothing of it."""

    def __init__(self, api: Api) -> None:
        super().__init__(api, _SERVERS)
        self.confirm_cells_are_up = Once(self._confirm_cells_are_up)

    async def named(self, name: str) -> list[Server]:
        found = await super().named(name)
        if not found:
            await self.confirm_cells_are_up()
        return found

    async def _confirm_cells_are_up(self) -> None:
        if not (await self._api.offer()).has(Feature.DOWN_CELLS):
            return
        # Only a listing with no filter and no paging shows such servers, and it shows them without their names.
        page = await self._api.read("/servers", key="servers", needs=[Feature.DOWN_CELLS])
        if unknown := [row["id"] for row in page["servers"] if "name" not in row]:
            cause = f"a cell of Nova is down, so the names of some servers are unknown ({listed(unknown)})"
            raise Unclear(Code.CLOUD_UNAVAILABLE, cause, "run the task again when the cloud's operator has repaired it")


class Nova(Api):
    def __init__(self, transport: Transport) -> None:
        super().__init__(transport, Service.NOVA)
        self.servers = Servers(self)

    async def server_in_full(self, server_id: str) -> Server | None:
        row = await self.show(path_of("servers", server_id), "server", wants=_FULL_SERVER)
        return Server(row) if row else None

    async def flavors(self) -> list[Record]:
        return [Record(row) for row in await self.rows("/flavors/detail", "flavors", {"is_public": "None"})]

    async def key_names(self) -> list[str]:
        return [entry["keypair"]["name"] for entry in (await self.read("/os-keypairs", key="keypairs"))["keypairs"]]

    async def attachment(self, server_id: str, volume_id: str) -> Json | None:
        path = _attachment_path(server_id, volume_id)
        return await self.show(path, "volumeAttachment", wants=[Feature.SHOW_ATTACH_TAG])

    async def action(self, server_id: str, request_id: str) -> Action | None:
        """None where the cloud, like those before Queens, keeps no action for the request."""
        path = path_of("servers", server_id, "os-instance-actions", request_id)
        row = await self.show(path, "instanceAction", wants=[Feature.ACTION_EVENTS, Feature.ACTION_DETAILS])
        return Action(row) if row else None

    async def actions(self, server_id: str) -> list[Action]:
        """Without their events. Below 2.58 the reply has them all, on one page."""
        path = path_of("servers", server_id, "os-instance-actions")
        try:
            body = await self.read(path, key="instanceActions", wants=[Feature.DELETED_SERVER_ACTIONS])
        except Missing:
            return []
        return [Action(row) for row in body["instanceActions"]]

    async def is_proven_deleted(self, server_id: str) -> bool:
        """For a server that Nova doesn't show, which alone proves nothing: it may be another project's."""
        return any(action.name in ("delete", "forceDelete") for action in await self.actions(server_id))

    async def attach(self, server_id: str, fields: Json, needs: Iterable[Feature]) -> Reply:
        return await self.write(
            "POST",
            path_of("servers", server_id, "os-volume_attachments"),
            {"volumeAttachment": fields},
            needs=[Feature.ATTACH_REFUSALS, *needs],
            wants=[Feature.SHELVED_ATTACH],
        )

    async def detach(self, server_id: str, volume_id: str) -> Reply:
        return await self.write("DELETE", _attachment_path(server_id, volume_id), wants=[Feature.SHELVED_ATTACH])

    async def set_delete_flag(self, server_id: str, volume_id: str, value: bool) -> Reply:
        body = {"volumeAttachment": {"volumeId": volume_id, "delete_on_termination": value}}
        return await self.write("PUT", _attachment_path(server_id, volume_id), body, needs=[Feature.CHANGE_DELETE_FLAG])

    async def stop(self, server_id: str) -> Reply:
        return await self.write("POST", path_of("servers", server_id, "action"), {"os-stop": None})

    async def boot(self, body: Json, needs: Iterable[Feature]) -> Reply:
        return await self.write("POST", "/servers", body, needs=needs)

    async def update_server(self, server_id: str, fields: Json) -> Reply:
        needs = [Feature.SERVER_DESCRIPTION]
        return await self.write("PUT", path_of("servers", server_id), {"server": fields}, needs=needs)

    async def delete_server(self, server_id: str) -> Reply:
        return await self.write("DELETE", path_of("servers", server_id))


def _attachment_path(server_id: str, volume_id: str) -> str:
    return path_of("servers", server_id, "os-volume_attachments", volume_id)
