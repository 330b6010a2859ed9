"""The model's Nova. The order of its steps is that of nova/compute/api.py and manager.py."""

import asyncio
import re
from dataclasses import dataclass, field

from tests.simulation.model.backend import Refusal


@dataclass
class Server:
    id: str
    name: str
    status: str
    volume_ids: list = field(default_factory=list)
    actions: dict = field(default_factory=dict)
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)

    def json(self):
        return {
            "id": self.id,
            "name": self.name,
            "status": self.status,
            "locked": False,
            "OS-EXT-STS:task_state": "spawning" if self.status == "BUILD" else None,
            "os-extended-volumes:volumes_attached": [
                {"id": volume_id, "delete_on_termination": False} for volume_id in self.volume_ids
            ],
        }

    def begin_action(self, name, request_id):
        self.actions[request_id] = {"action": name, "request_id": request_id, "message": None, "events": []}

    def note_event(self, request_id, result=None):
        """An event without a result is still under way."""
        action = self.actions[request_id]
        event = {"event": f"compute_{action['action']}", "result": result, "finish_time": result and "just now"}
        self.actions[request_id] = action | {"events": [event], "message": "Error" if result == "Error" else None}


class Nova:
    """`on_change(event, volume, server)` is called after each change to what either service lists."""

    def __init__(self, backend, cinder, on_change):
        self.servers = {}
        self._backend = backend
        self._cinder = cinder
        self._on_change = on_change
        self.routes = {
            "GET /servers/detail": self._list,
            "GET /servers": self._list,
            "GET /servers/*": self._show,
            "GET /servers/*/os-instance-actions/*": self._show_action,
            "POST /servers/*/os-volume_attachments": self._attach,
            "DELETE /servers/*/os-volume_attachments/*": self._detach,
        }

    def add(self, name, status="ACTIVE"):
        server = Server(self._backend.new_id(), name, status)
        self.servers[server.id] = server
        if status == "BUILD":
            self._backend.start(self._boot(server))
        return server

    def connect(self, server, volume):
        """Arranges a finished attach."""
        server.volume_ids.append(volume.id)
        volume.holds[server.id], volume.status = "attached", "in-use"
        self._on_change("connected", volume, server)

    async def _boot(self, server):
        await self._backend.work("boot")
        server.status = "ACTIVE"

    def _get(self, server_id):
        if server_id not in self.servers:
            raise Refusal(404, f"Instance {server_id} could not be found.")
        return self.servers[server_id]

    async def _list(self, request):
        pattern = request.query.get("name", "")
        return 200, {"servers": [each.json() for each in self.servers.values() if re.search(pattern, each.name)]}

    async def _show(self, _request, server_id):
        return 200, {"server": self._get(server_id).json()}

    async def _show_action(self, _request, server_id, request_id):
        if action := self._get(server_id).actions.get(request_id):
            return 200, {"instanceAction": action}
        raise Refusal(404, f"Action {request_id} on instance {server_id} not found")

    async def _attach(self, request, server_id):
        server = self._get(server_id)
        if server.status == "BUILD":
            raise Refusal(409, f"Cannot 'attach_volume' instance {server_id} while it is in vm_state building")
        volume = self._cinder.get(request.body["volumeAttachment"]["volumeId"])
        holders = [each.id for each in self.servers.values() if volume.id in each.volume_ids]
        if holders and not volume.is_multiattach:
            cause = f"volume {volume.id} is already attached to instances: {' '.join(holders)}"
            raise Refusal(400, f"Invalid volume: {cause}")
        _refuse_if_listed(server, volume)
        await self._backend.hop()
        async with server.lock:
            _refuse_if_listed(server, volume)
            server.volume_ids.append(volume.id)
            self._on_change("recorded", volume, server)
        await self._backend.hop()
        try:
            _reserve(self._cinder.get(volume.id), server)
        except Refusal:
            self._forget(server, volume)
            raise
        self._on_change("attaching", volume, server)
        server.begin_action("attach_volume", request.id)
        self._backend.start(self._plug(server, volume, request.id))
        return 200, {"volumeAttachment": {"serverId": server.id, "volumeId": volume.id, "device": "/dev/sdb"}}

    async def _plug(self, server, volume, request_id):
        await self._backend.hop()
        server.note_event(request_id)
        async with server.lock:
            volume.holds[server.id] = volume.status = "attaching"
            has_worked = await self._backend.work("attach")
            if has_worked:
                volume.holds[server.id] = "attached"
                self._on_change("plugged", volume, server)
                await self._backend.hop()
                volume.status = "in-use"
            else:
                volume.release(server.id)
                await self._backend.hop()
                self._forget(server, volume)
        await self._backend.hop()
        server.note_event(request_id, "Success" if has_worked else "Error")

    async def _detach(self, request, server_id, volume_id):
        server, volume = self._get(server_id), self._cinder.get(volume_id)
        if volume.id not in server.volume_ids:
            raise Refusal(404, f"Instance {server_id} is not attached to volume {volume_id}")
        # Left out: Nova accepts a repeat in the instant before it drops its record, and strands a shared volume.
        if volume.status != "in-use" or not volume.lists(server.id):
            cause = "Volume status must be 'in-use' and attach_status must be 'attached' to detach."
            raise Refusal(
                400, f"Invalid volume: Invalid input received: Invalid volume: Unable to detach volume. {cause}"
            )
        volume.status = "detaching"
        self._on_change("detaching", volume, server)
        await self._backend.hop()
        server.begin_action("detach_volume", request.id)
        self._backend.start(self._unplug(server, volume, request.id))
        return 202, None

    async def _unplug(self, server, volume, request_id):
        await self._backend.hop()
        server.note_event(request_id)
        async with server.lock:
            has_worked = await self._backend.work("detach")
            if has_worked:
                volume.release(server.id)
                self._on_change("unplugged", volume, server)
                # Nova drops its record last. If that fails, the two services disagree for good.
                if has_worked := await self._backend.work("forget"):
                    self._forget(server, volume)
            else:
                volume.status = "in-use"
        await self._backend.hop()
        server.note_event(request_id, "Success" if has_worked else "Error")

    def _forget(self, server, volume):
        server.volume_ids.remove(volume.id)
        self._on_change("forgotten", volume, server)


def _refuse_if_listed(server, volume):
    if volume.id in server.volume_ids:
        raise Refusal(400, f"Invalid volume: volume {volume.id} already attached")


def _reserve(volume, server):
    allowed = ("available", "in-use", "downloading") if volume.is_multiattach else ("available", "downloading")
    if volume.status in allowed:
        volume.holds[server.id] = volume.status = "reserved"
        return
    if volume.status == "error":
        cause = "Volume attachments can not be created if the volume is in an error state."
    else:
        wanted = " or ".join(allowed)
        cause = f"Volume {volume.id} status must be {wanted} to reserve, but the current status is {volume.status}."
    raise Refusal(400, f"Invalid input received: Invalid volume: {cause}")
