"""The simulation's model and the real services behind one interface, for the tests that hold them to each other."""

import asyncio
import contextlib
import threading
from random import Random

import pytest

from ansible_collections.stowage.openstack.plugins.module_utils._cloud.microversions import Service, Version
from ansible_collections.stowage.openstack.plugins.module_utils._cloud.wire import Request
from tests.simulation import loop
from tests.simulation.model import Backend, Habit, ModelCloud
from tests.simulation.model.cloud import IMAGE_ID

_KNOBS = {
    "create": {"create_fail": 3},
    "delete": {"delete_busy": 1},
    "snapshot_busy": {"snapshot_delete_busy": 1},
    "abort": {"plug_fail": 1},
}


class World:
    """A subclass gives `transport`, and ways to arrange a cloud: `server`, `quota`, `slow`, `fail` and so on."""

    async def cinder(self, method, path, body=None, **query):
        return await self.transport.send(Request(Service.CINDER, method, path, Version(3, 48), query, body))

    async def nova(self, method, path, body=None, **query):
        return await self.transport.send(Request(Service.NOVA, method, path, Version(2, 85), query, body))

    async def create(self, name, **fields):
        return await self.cinder("POST", "/volumes", {"volume": {"name": name, "size": 1, **fields}})

    async def volume(self, name, until="available", **fields):
        volume_id = (await self.create(name, **fields))["volume"]["id"]
        await self.until(until, self.status, volume_id)
        return volume_id

    async def show(self, resource_id, noun="volume"):
        reply = await (self.nova if noun == "server" else self.cinder)("GET", f"/{noun}s/{resource_id}")
        return {"status": "gone"} if reply.status == 404 else reply[noun]

    async def status(self, resource_id, noun="volume"):
        return (await self.show(resource_id, noun))["status"]

    async def take(self, noun, volume, **fields):
        return await self.cinder("POST", f"/{noun}s", {noun: {"name": "copy", "volume_id": volume, **fields}})

    async def copy(self, noun, volume, until="available", **fields):
        copy_id = (await self.take(noun, volume, **fields))[noun]["id"]
        await self.until(until, self.status, copy_id, noun)
        return copy_id

    async def remove(self, resource_id, noun, until="gone"):
        reply = await (self.nova if noun == "server" else self.cinder)("DELETE", f"/{noun}s/{resource_id}")
        assert reply.status == (204 if noun == "server" else 202)
        await self.until(until, self.status, resource_id, noun)

    async def messages(self, resource_id):
        return (await self.cinder("GET", "/messages", resource_uuid=resource_id))["messages"]

    async def boot(self, flags, root=(), **fields):
        """`flags` has each volume's `delete_on_termination`, and `root` has changes to the image's mapping."""
        image = {"uuid": self.image_id, "source_type": "image", "destination_type": "local", "boot_index": 0}
        disk = {"source_type": "volume", "destination_type": "volume", "boot_index": -1}
        mappings = [disk | {"uuid": volume, "delete_on_termination": flag} for volume, flag in flags.items()]
        server = {"name": "s", "flavorRef": self.flavor_id, "imageRef": "" if root else self.image_id}
        server |= {"networks": "none", "block_device_mapping_v2": [*mappings, image | dict(root)]}
        return await self.nova("POST", "/servers", {"server": server | fields})

    async def booted(self, flags, until="ACTIVE", **fields):
        server = (await self.boot(flags, **fields))["server"]["id"]
        await self.until(until, self.status, server, "server")
        return server

    async def named(self, name):
        return {
            row["id"]: row["metadata"] for row in (await self.cinder("GET", "/volumes/detail", name=name))["volumes"]
        }

    async def attach(self, server, volume):
        body = {"volumeAttachment": {"volumeId": volume}}
        return await self.nova("POST", f"/servers/{server}/os-volume_attachments", body)

    async def detach(self, server, volume):
        return await self.nova("DELETE", f"/servers/{server}/os-volume_attachments/{volume}")

    async def pair(self, server, volume):
        """The volume's status, and who lists it on the server."""
        in_nova = (await self.nova("GET", f"/servers/{server}"))["server"]["os-extended-volumes:volumes_attached"]
        in_cinder = (await self.cinder("GET", f"/volumes/{volume}"))["volume"]
        return (
            in_cinder["status"],
            *("Nova" for entry in in_nova if entry["id"] == volume),
            *("Cinder" for entry in in_cinder["attachments"] if entry["server_id"] == server),
        )

    async def records(self, volume):
        rows = (await self.cinder("GET", "/attachments", volume_id=volume))["attachments"]
        return {row["instance"]: row["status"] for row in rows}

    async def ending(self, server, reply):
        """How the action behind an accepted request ends."""
        path = f"/servers/{server}/os-instance-actions/{reply.request_id}"
        while True:
            action = (await self.nova("GET", path))["instanceAction"]
            if ended := [each for each in action["events"] if each["finish_time"]]:
                # Nova reads the action before its events, so only the next reply is sure to have the message.
                message = (await self.nova("GET", path))["instanceAction"]["message"]
                return [(message, each["event"], each["result"]) for each in ended]
            await asyncio.sleep(0.1)

    async def until(self, wanted, look, *arguments):
        for _ in range(600):
            if (seen := await look(*arguments)) == wanted:
                return
            await asyncio.sleep(0.1)
        pytest.fail(f"Still {seen}, not {wanted}")


class RealWorld(World):
    run = staticmethod(asyncio.run)

    def __init__(self, project, session):
        self.transport = session
        self.image_id = project.sandbox.image_id
        self.flavor_id = project.sandbox.flavor_ids["tiny"]
        self._project = project

    def server(self, name, *, is_building=False):
        return self._project.server(name, wait=not is_building)

    def quota(self, volumes):
        self._project.quota(volumes=volumes)

    def slow(self, operation, seconds=30):
        self._project.knobs(**{f"{operation}_s": seconds})

    def fail(self, operation):
        self._project.knobs(**_KNOBS.get(operation, {f"{operation}_fail": 1}))

    def write_metadata_back(self):
        self._project.knobs(driver_metadata=True)

    def use_ceph(self):
        if "ceph" not in self._project.sandbox.profile.backup_stores:
            pytest.skip("Only the production profile has Ceph")

    async def has_data(self, backup):
        volume = (await self.create("restored", backup_id=backup))["volume"]["id"]
        await self.until(True, self._has_settled, volume)
        return await self.status(volume) == "available"

    async def _has_settled(self, volume):
        return await self.status(volume) not in ("creating", "restoring-backup")

    def leave_no_host(self):
        """From now on, servers need more memory than any host has."""
        admin, project_id = self._project.sandbox.admin, self._project.id
        flavor = {"name": project_id, "ram": 2 * 10**9, "vcpus": 1, "disk": 1, "os-flavor-access:is_public": False}
        self.flavor_id = admin.post("compute", "/flavors", json={"flavor": flavor})["flavor"]["id"]
        admin.post("compute", f"/flavors/{self.flavor_id}/action", json={"addTenantAccess": {"tenant": project_id}})

    @contextlib.contextmanager
    def holding(self):
        """The hypervisor finishes nothing until the block ends."""
        released = threading.Event()
        self._project.hypervisor(lambda *_event: released.wait())
        try:
            yield
        finally:
            released.set()


class HoldingBackend(Backend):
    is_holding = False

    async def work(self, operation):
        while self.is_holding:  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        return await super().work(operation)


class ModelWorld(World):
    run = staticmethod(loop.run)
    image_id, flavor_id = IMAGE_ID, "1"

    def __init__(self):
        self._emptied = set()
        self._backend = HoldingBackend(Random(0), on_change=self._note_change)
        self.transport = ModelCloud(self._backend)

    def server(self, name, *, is_building=False):
        return self.transport.servers.add(name, status="BUILD" if is_building else "ACTIVE").id

    def quota(self, volumes):
        self.transport.volumes.quota = volumes

    def slow(self, operation, seconds=30):
        self._backend.seconds[operation] = seconds

    def write_metadata_back(self):
        self._backend.habits.add(Habit.WRITES_BACK)

    def use_ceph(self):
        self._backend.habits.add(Habit.CEPH_BACKUPS)

    async def has_data(self, backup):
        return backup not in self._emptied

    def _note_change(self, event, resource, _server):
        if event == "emptied":
            self._emptied.add(resource.id)

    def leave_no_host(self):
        self.fail("schedule")

    def fail(self, operation):
        self._backend.failures.add((operation, self._backend.counts[operation]))

    @contextlib.contextmanager
    def holding(self):
        self._backend.is_holding = True
        yield
        self._backend.is_holding = False
