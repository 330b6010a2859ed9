"""What people do to the cloud by its bare API, beside the collection's runs. A refused step is simply skipped."""

import asyncio

from ansible_collections.stowage.openstack.plugins.module_utils._cloud.microversions import Service
from ansible_collections.stowage.openstack.plugins.module_utils._cloud.wire import Request

_PATIENCE = 300


class Hands:
    """A volume goes by the label that `create` gave it, or else by its name."""

    def __init__(self, cloud):
        self._cloud = cloud
        self._labelled = {}

    async def act(self, person):
        await asyncio.sleep(person.start)
        for verb, *arguments in person.steps:
            await getattr(self, verb)(*arguments)

    async def wait(self, seconds):
        await asyncio.sleep(seconds)

    async def create(self, label, name, source=None):
        source_id = source and self._volume(source).id
        volume = self._labelled[label] = self._cloud.volumes.add(name, source_volid=source_id)
        await _until(lambda: volume.status != "creating")

    async def attach(self, server_name, label):
        """To the newest server of that name, as soon as one is up."""
        server = await _until(lambda: self._active_server(server_name))
        if server and (volume := self._volume(label)):
            await self._ask_nova(
                "POST", server, "/os-volume_attachments", {"volumeAttachment": {"volumeId": volume.id}}
            )
            await _until(lambda: volume.status not in ("reserved", "attaching"))

    async def detach(self, server_name, label):
        server, volume = self._active_server(server_name), self._volume(label)
        if server and volume:
            await self._ask_nova("DELETE", server, f"/os-volume_attachments/{volume.id}")
            await _until(lambda: volume.status != "detaching")

    async def delete_server(self, server_name):
        if server := await _until(lambda: self._active_server(server_name)):
            await self._ask_nova("DELETE", server)
            await _until(lambda: server.id not in self._cloud.servers.rows)

    async def damage(self, label):
        """The volume ends in `error` with its data, as after a fault of the storage or an operator's reset."""
        if (volume := self._volume(label)) and volume.status == "available":
            self._cloud.backend.change("damaged", volume, status="error")

    def _volume(self, label):
        return self._labelled.get(label) or next((each for each in self._cloud.volumes if each.name == label), None)

    def _active_server(self, name):
        return next((each for each in self._cloud.servers if (each.name, each.status) == (name, "ACTIVE")), None)

    async def _ask_nova(self, method, server, path="", body=None):
        await self._cloud.send(Request(Service.NOVA, method, f"/servers/{server.id}{path}", body=body))


async def _until(look):
    """What `look` returns once that is true, or None if it never is."""
    waited = 0
    while not (seen := look()) and waited < _PATIENCE:
        pause = 0.1 + waited / 4
        await asyncio.sleep(pause)
        waited += pause
    return seen or None
