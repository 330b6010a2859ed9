"""The simulation's model and the real services pass the same tests, through the same interface."""

import asyncio
import contextlib
import functools
import threading
from random import Random

import pytest

from ansible_collections.stowage.openstack.plugins.module_utils._cloud.microversions import Service, Version
from ansible_collections.stowage.openstack.plugins.module_utils._cloud.session import Session
from ansible_collections.stowage.openstack.plugins.module_utils._cloud.wire import Request
from ansible_collections.stowage.openstack.plugins.module_utils._operations.volume.main import OPERATION
from ansible_collections.stowage.openstack.plugins.plugin_utils._arguments import read_arguments
from tests.simulation import loop
from tests.simulation.model import Backend, ModelCloud

NOBODY = "00000000-0000-4000-8000-000000000000"
CLAIM_PATH = "metadata/stowage%3Aclaim"


class World:
    """A subclass gives `transport`, and ways to arrange a cloud: `server`, `quota`, `slow`, `fail` and `holding`."""

    async def cinder(self, method, path, body=None, **query):
        return await self.transport.send(Request(Service.CINDER, method, path, Version(3, 27), query, body))

    async def nova(self, method, path, body=None, **query):
        return await self.transport.send(Request(Service.NOVA, method, path, Version(2, 60), query, body))

    async def create(self, name, **fields):
        return await self.cinder("POST", "/volumes", {"volume": {"name": name, "size": 1, **fields}})

    async def volume(self, name, until="available", **fields):
        volume_id = (await self.create(name, **fields))["volume"]["id"]
        await self.until(until, self.status, volume_id)
        return volume_id

    async def status(self, volume_id):
        reply = await self.cinder("GET", f"/volumes/{volume_id}")
        return "gone" if reply.status == 404 else reply["volume"]["status"]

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
                return [(action["message"], each["event"], each["result"]) for each in ended]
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
        self._project = project

    def server(self, name, *, is_building=False):
        return self._project.server(name, wait=not is_building)

    def quota(self, volumes):
        self._project.quota(volumes=volumes)

    def slow(self, operation):
        self._project.knobs(**{f"{operation}_s": 30})

    def fail(self, operation):
        knobs = {"create": {"create_fail": 3}, "delete": {"delete_busy": 1}}
        self._project.knobs(**knobs.get(operation, {f"{operation}_fail": 1}))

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

    def __init__(self):
        self._backend = HoldingBackend(Random(0))
        self.transport = ModelCloud(self._backend)

    def server(self, name, *, is_building=False):
        return self.transport.nova.add(name, "BUILD" if is_building else "ACTIVE").id

    def quota(self, volumes):
        self.transport.cinder.quota = volumes

    def slow(self, operation):
        self._backend.seconds[operation] = 30

    def fail(self, operation):
        self._backend.failures.add((operation, self._backend.counts[operation]))

    @contextlib.contextmanager
    def holding(self):
        self._backend.is_holding = True
        yield
        self._backend.is_holding = False


@pytest.fixture(params=["model", "sandbox"])
def world(request):
    if request.param == "model":
        yield ModelWorld()
        return
    project = request.getfixturevalue("project")
    with contextlib.closing(Session(read_arguments(OPERATION, {"cloud": project.cloud})[1])) as session:
        yield RealWorld(project, session)


def contract(body):
    @functools.wraps(body)
    def test(world):
        world.run(asyncio.wait_for(body(world), 300))

    return test


def refusal(reply):
    ((kind, fault),) = reply.body.items()
    return f"{reply.status} {kind}: {fault['message']}"


@contract
async def test_claims_can_be_committed_and_renamed_while_creating(world):
    world.slow("create")
    claim = {"stowage:claim": "token"}
    replies = [await world.create("a", metadata=claim) for _ in range(2)]
    assert [(reply.status, reply["volume"]["status"]) for reply in replies] == [(202, "creating")] * 2
    winner, loser = (reply["volume"]["id"] for reply in replies)
    assert await world.named("a") == {winner: claim, loser: claim}

    assert (await world.cinder("DELETE", f"/volumes/{winner}/{CLAIM_PATH}")).status == 200
    assert refusal(await world.cinder("DELETE", f"/volumes/{winner}/{CLAIM_PATH}")).startswith("404 itemNotFound")
    assert (await world.cinder("PUT", f"/volumes/{loser}", {"volume": {"name": "a~lost"}})).status == 200
    assert (await world.named("a"), await world.named("a~lost")) == ({winner: {}}, {loser: claim})
    assert await world.status(winner) == "creating"

    world.quota(2)
    assert refusal(await world.create("b")) == (
        "413 overLimit: VolumeLimitExceeded: Maximum number of volumes allowed (2) exceeded for quota 'volumes'."
    )


@contract
async def test_failed_create_and_the_ends_of_a_delete(world):
    world.fail("create")
    failed = await world.volume("failed", until="error")
    assert (await world.cinder("DELETE", f"/volumes/{failed}")).status == 202
    await world.until("gone", world.status, failed)
    for method, path, body in [
        ("GET", "", None),
        ("DELETE", "", None),
        ("DELETE", f"/{CLAIM_PATH}", None),
        ("PUT", "", {"volume": {"name": "b"}}),
    ]:
        reply = await world.cinder(method, f"/volumes/{failed}{path}", body)
        assert refusal(reply) == f"404 itemNotFound: Volume {failed} could not be found."

    volume = await world.volume("a")
    world.fail("delete")
    assert (await world.cinder("DELETE", f"/volumes/{volume}")).status == 202
    await world.until("available", world.status, volume)

    world.slow("delete")
    assert (await world.cinder("DELETE", f"/volumes/{volume}")).status == 202
    assert (await world.status(volume), await world.named("a")) == ("deleting", {volume: {}})
    assert refusal(await world.cinder("DELETE", f"/volumes/{volume}")).startswith(
        "400 badRequest: Invalid volume: Volume status must be available or error or error_restoring"
    )


@contract
async def test_attach_and_detach_step_by_step(world):
    server, other, volume = world.server("x"), world.server("y"), await world.volume("a")
    assert refusal(await world.detach(server, volume)) == (
        f"404 itemNotFound: Instance {server} is not attached to volume {volume}"
    )
    with world.holding():
        accepted = await world.attach(server, volume)
        assert accepted.status == 200
        await world.until(("attaching", "Nova"), world.pair, server, volume)
        assert await world.records(volume) == {server: "attaching"}
        for asker in (server, other):
            assert refusal(await world.attach(asker, volume)) == (
                f"400 badRequest: Invalid volume: volume {volume} is already attached to instances: {server}"
            )
        assert "Unable to detach volume" in refusal(await world.detach(server, volume))
    assert await world.ending(server, accepted) == [(None, "compute_attach_volume", "Success")]
    assert await world.pair(server, volume) == ("in-use", "Nova", "Cinder")
    assert (await world.cinder("DELETE", f"/volumes/{volume}")).status == 400

    with world.holding():
        accepted = await world.detach(server, volume)
        assert accepted.status == 202
        assert await world.pair(server, volume) == ("detaching", "Nova", "Cinder")
        assert "Unable to detach volume" in refusal(await world.detach(server, volume))
    assert await world.ending(server, accepted) == [(None, "compute_detach_volume", "Success")]
    assert (await world.pair(server, volume), await world.records(volume)) == (("available",), {})


@contract
async def test_a_shared_volume_takes_one_attach_at_a_time_and_hides_rollbacks(world):
    server, other = world.server("x"), world.server("y")
    volume = await world.volume("a", volume_type="multiattach")
    with world.holding():
        accepted = await world.attach(server, volume)
        await world.until("attaching", world.status, volume)
        assert refusal(await world.attach(server, volume)).endswith(f"volume {volume} already attached")
        assert "to reserve, but the current status is attaching" in refusal(await world.attach(other, volume))
        assert await world.pair(other, volume) == ("attaching",)
    await world.ending(server, accepted)

    world.fail("attach")
    assert await world.ending(other, await world.attach(other, volume)) == [("Error", "compute_attach_volume", "Error")]
    assert await world.pair(other, volume) == ("in-use",)

    world.fail("detach")
    assert await world.ending(server, await world.detach(server, volume)) == [
        ("Error", "compute_detach_volume", "Error")
    ]
    assert await world.pair(server, volume) == ("in-use", "Nova", "Cinder")


@contract
async def test_nova_holds_an_attach_until_the_servers_last_one_ends(world):
    server, first, second = world.server("x"), await world.volume("a"), await world.volume("b")
    with world.holding():
        await world.attach(server, first)
        await world.until("attaching", world.status, first)
        waiting = asyncio.ensure_future(world.attach(server, second))
        await asyncio.sleep(1)
        assert (waiting.done(), await world.pair(server, second)) == (False, ("available",))
    assert (await waiting).status == 200

    world.slow("create")
    unready = (await world.create("c"))["volume"]["id"]
    assert "to reserve, but the current status is creating" in refusal(await world.attach(server, unready))
    assert await world.pair(server, unready) == ("creating",)

    world.slow("boot")
    building = world.server("z", is_building=True)
    assert refusal(await world.attach(building, unready)).endswith("while it is in vm_state building")
    assert refusal(await world.nova("GET", f"/servers/{NOBODY}")) == (
        f"404 itemNotFound: Instance {NOBODY} could not be found."
    )
