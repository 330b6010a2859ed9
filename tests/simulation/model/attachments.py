"""Nova's attach and detach. The order of the steps is that of nova/compute/api.py and manager.py."""

from tests.simulation.model.backend import Refusal

_PATH = "/servers/*/os-volume_attachments"


class Attachments:
    def __init__(self, backend, servers, volumes):
        self._backend = backend
        self._servers = servers
        self._volumes = volumes
        self.routes = {
            f"POST {_PATH}": self._attach,
            f"GET {_PATH}/*": self._show,
            f"PUT {_PATH}/*": self._set_flag,
            f"DELETE {_PATH}/*": self._detach,
        }

    def connect(self, server, volume):
        """Arranges a finished attach."""
        server.volume_ids[volume.id] = False
        self._volumes.hold("connected", volume, server, "attached", status="in-use")

    def _listing(self, server_id, volume_id):
        server = self._servers.get(server_id)
        if volume_id not in server.volume_ids:
            raise Refusal(404, f"Instance {server_id} is not attached to volume {volume_id}")
        return server

    async def _show(self, _request, server_id, volume_id):
        return 200, _json(self._listing(server_id, volume_id), volume_id)

    async def _set_flag(self, request, server_id, volume_id):
        server = self._listing(server_id, volume_id)
        server.volume_ids[volume_id] = request.body["volumeAttachment"]["delete_on_termination"]
        self._backend.change("flagged", server)
        return 202, None

    async def _attach(self, request, server_id):
        server, fields = self._servers.get(server_id), request.body["volumeAttachment"]
        server.refuse_unless_idle("attach_volume")
        volume = self._volumes.get(fields["volumeId"])
        holders = [each.id for each in self._servers if volume.id in each.volume_ids]
        if holders and not volume.is_multiattach:
            cause = f"volume {volume.id} is already attached to instances: {' '.join(holders)}"
            raise Refusal(400, f"Invalid volume: {cause}")
        _refuse_if_listed(server, volume)
        await self._backend.hop()
        async with server.lock:
            _refuse_if_listed(self._servers.get(server_id), volume)
            server.volume_ids[volume.id] = fields.get("delete_on_termination", False)
            self._backend.change("recorded", volume, server)
        reply = _json(server, volume.id)
        await self._backend.hop()
        try:
            self._volumes.reserve(self._volumes.get(volume.id), server)
        except Refusal:
            self._forget(server, volume)
            raise
        server.begin_action("attach_volume", request.id, self._backend.timestamp())
        self._backend.start(self._plug(server, volume, request.id))
        return 200, reply

    async def _plug(self, server, volume, request_id):
        await self._backend.hop()
        server.note_event(request_id)
        async with server.lock:
            has_worked = server.id in volume.holds and server.id in self._servers.rows
            if has_worked:
                self._volumes.hold("attaching", volume, server, "attaching", status="attaching")
                has_worked = await self._backend.work("attach")
            if has_worked:
                self._volumes.hold("plugged", volume, server, "attached")
                await self._backend.hop()
                self._backend.change("settled", volume, server, status="in-use")
            else:
                self._volumes.release("rolled back", volume, server)
                await self._backend.hop()
                self._forget(server, volume)
        await self._backend.hop()
        server.note_event(request_id, "Success" if has_worked else "Error")

    async def _detach(self, request, server_id, volume_id):
        volume = self._volumes.get(volume_id)
        server = self._listing(server_id, volume_id)
        server.refuse_unless_idle("detach_volume")
        # Left out: Nova accepts a repeat in the instant before it drops its record, and strands a shared volume.
        if volume.status != "in-use" or not volume.lists(server.id):
            cause = "Volume status must be 'in-use' and attach_status must be 'attached' to detach."
            raise Refusal(
                400, f"Invalid volume: Invalid input received: Invalid volume: Unable to detach volume. {cause}"
            )
        self._backend.change("detaching", volume, server, status="detaching")
        await self._backend.hop()
        server.begin_action("detach_volume", request.id, self._backend.timestamp())
        self._backend.start(self._unplug(server, volume, request.id))
        return 202, None

    async def _unplug(self, server, volume, request_id):
        await self._backend.hop()
        server.note_event(request_id)
        async with server.lock:
            has_worked = await self._backend.work("detach")
            if has_worked:
                self._volumes.release("unplugged", volume, server)
                # Nova drops its record last. If that fails, the two services disagree for good.
                if has_worked := await self._backend.work("forget"):
                    self._forget(server, volume)
            else:
                self._backend.change("rolled back", volume, server, status="in-use")
        await self._backend.hop()
        server.note_event(request_id, "Success" if has_worked else "Error")

    def _forget(self, server, volume):
        server.volume_ids.pop(volume.id, None)
        self._backend.change("forgotten", volume, server)


def _json(server, volume_id):
    fields = {"serverId": server.id, "volumeId": volume_id, "delete_on_termination": server.volume_ids[volume_id]}
    return {"volumeAttachment": fields | {"device": "/dev/sdb", "tag": None}}


def _refuse_if_listed(server, volume):
    if volume.id in server.volume_ids:
        raise Refusal(400, f"Invalid volume: volume {volume.id} already attached")
