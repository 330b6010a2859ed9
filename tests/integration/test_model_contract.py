"""The simulation's model and the real services pass the same tests, through the same interface."""

import asyncio
import contextlib
import functools

import pytest

from ansible_collections.stowage.openstack.plugins.module_utils._cloud.session import Session
from ansible_collections.stowage.openstack.plugins.module_utils._operations.volume.module import OPERATION
from ansible_collections.stowage.openstack.plugins.plugin_utils._arguments import read_arguments
from tests.integration.worlds import ModelWorld, RealWorld

NOBODY = "00000000-0000-4000-8000-000000000000"
CLAIM = {"stowage:claim": "token"}
TEXTS = {"name": "b", "description": "changed"}
CLAIM_PATH = "metadata/stowage%3Aclaim"


@pytest.fixture(params=["model", "sandbox"])
def world(request):
    if request.param == "model":
        yield ModelWorld()
        return
    project = request.getfixturevalue("project")
    with contextlib.closing(
        Session(read_arguments(OPERATION.spec, {"cloud": project.cloud, "name": "unused"})[1])
    ) as session:
        yield RealWorld(project, session)


def contract(body):
    @functools.wraps(body)
    def test(world, **parameters):
        world.run(asyncio.wait_for(body(world, **parameters), 300))

    return test


def refusal(reply):
    ((kind, fault),) = reply.body.items()
    return f"{reply.status} {kind}: {fault['message']}"


@contract
async def test_claims_can_be_committed_and_renamed_while_creating(world):
    world.slow("create")
    replies = [await world.create("a", metadata=CLAIM) for _ in range(2)]
    assert [(reply.status, reply["volume"]["status"]) for reply in replies] == [(202, "creating")] * 2
    winner, loser = (reply["volume"]["id"] for reply in replies)
    assert await world.named("a") == {winner: CLAIM, loser: CLAIM}

    assert (await world.cinder("DELETE", f"/volumes/{winner}/{CLAIM_PATH}")).status == 200
    assert refusal(await world.cinder("DELETE", f"/volumes/{winner}/{CLAIM_PATH}")).startswith("404 itemNotFound")
    assert (await world.cinder("PUT", f"/volumes/{loser}", {"volume": {"name": "a~lost"}})).status == 200
    assert (await world.named("a"), await world.named("a~lost")) == ({winner: {}}, {loser: CLAIM})
    assert await world.status(winner) == "creating"

    world.quota(2)
    assert refusal(await world.create("b")) == (
        "413 overLimit: VolumeLimitExceeded: Maximum number of volumes allowed (2) exceeded for quota 'volumes'."
    )


@contract
async def test_failed_create_and_the_ends_of_a_delete(world):
    world.fail("create")
    failed = await world.volume("failed", until="error")
    assert not (await world.show(failed))["service_uuid"]
    assert "VOLUME_VOLUME_001_003" in {message["event_id"] for message in await world.messages(failed)}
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
    assert (await world.show(volume))["service_uuid"]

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


@pytest.mark.parametrize(("noun", "operation"), [("volume", "create"), ("snapshot", "snapshot")])
@contract
async def test_the_end_of_a_create_can_undo_metadata_but_not_a_name_or_description(world, noun, operation):
    """For a volume that depends on the driver."""
    source = {"volume_id": await world.volume("source")} if noun == "snapshot" else {"size": 1}
    if noun == "volume":
        world.write_metadata_back()
    world.slow(operation, 8)
    made = (await world.cinder("POST", f"/{noun}s", {noun: {"name": "a", "metadata": CLAIM, **source}}))[noun]["id"]
    await asyncio.sleep(3)
    assert (await world.cinder("DELETE", f"/{noun}s/{made}/{CLAIM_PATH}")).status == 200
    assert (await world.cinder("PUT", f"/{noun}s/{made}", {noun: TEXTS})).status == 200
    assert (await world.show(made, noun)).items() >= {"status": "creating", "metadata": {}}.items()
    await world.until("available", world.status, made, noun)
    after = await world.show(made, noun)
    assert after.items() >= TEXTS.items()
    assert after["metadata"].items() >= CLAIM.items()


@contract
async def test_what_moves_a_volumes_updated_at(world):
    server, volume = world.server("x"), await world.volume("a")

    async def moves(*steps):
        await asyncio.sleep(1.1)
        before = (await world.show(volume))["updated_at"]
        for step in steps:
            await step
        return (await world.show(volume))["updated_at"] > before

    assert not await moves(
        world.cinder("POST", f"/volumes/{volume}/metadata", {"metadata": CLAIM}),
        world.cinder("DELETE", f"/volumes/{volume}/{CLAIM_PATH}"),
        world.copy("snapshot", volume),
        world.volume("clone", source_volid=volume),
    )
    assert [row["source_volid"] for row in (await world.cinder("GET", "/volumes/detail", name="clone"))["volumes"]] == [
        volume
    ]
    assert await moves(world.cinder("PUT", f"/volumes/{volume}", {"volume": {"name": "b"}}))
    assert await moves(world.copy("backup", volume))
    assert await moves(world.attach(server, volume), world.until("in-use", world.status, volume))
    assert await moves(world.remove(server, "server"), world.until("available", world.status, volume))


@contract
async def test_a_snapshot_from_claim_to_deletion(world):
    volume = await world.volume("a")
    world.slow("snapshot", 4)
    snapshot = (await world.take("snapshot", volume, metadata=CLAIM | {"k": "v"}))["snapshot"]["id"]
    path = f"/snapshots/{snapshot}"
    assert "Snapshot status must be available or error" in refusal(await world.cinder("DELETE", path))
    await world.until("available", world.status, snapshot, "snapshot")
    assert [(await world.cinder("DELETE", f"{path}/{CLAIM_PATH}")).status for _ in range(2)] == [200, 404]
    (listed,) = (await world.cinder("GET", "/snapshots/detail", volume_id=volume))["snapshots"]
    assert listed["metadata"] == {"k": "v"}
    assert (await world.cinder("DELETE", f"/volumes/{volume}")).status == 400

    world.fail("snapshot_busy")
    await world.remove(snapshot, "snapshot", until="available")
    world.fail("snapshot_delete")
    await world.remove(snapshot, "snapshot", until="error_deleting")
    assert (await world.cinder("DELETE", path)).status == 400

    world.slow("snapshot", 0)
    world.fail("snapshot")
    failed = await world.copy("snapshot", volume, until="error")
    await asyncio.sleep(1)
    assert len(await world.messages(failed)) == 1
    await world.remove(failed, "snapshot")


@contract
async def test_a_backup_occupies_its_volume_and_has_its_metadata_replaced(world):
    volume = await world.volume("a")
    world.slow("backup", 6)
    accepted = await world.take("backup", volume, metadata=CLAIM | {"k": "v"})
    assert (accepted.status, accepted["backup"].keys() - {"links"}) == (202, {"id", "name"})
    backup = accepted["backup"]["id"]
    assert refusal(await world.take("backup", volume)).endswith('but the current status is "backing-up".')
    assert refusal(await world.take("snapshot", volume)).endswith("but current status is: backing-up.")
    assert refusal(await world.cinder("DELETE", f"/backups/{backup}")).endswith("must be available or error")
    assert (await world.cinder("PUT", f"/backups/{backup}", {"backup": TEXTS})).status == 200
    await world.until("available", world.status, backup, "backup")
    replacement = {"metadata": {"other": "v"}}
    assert (await world.cinder("PUT", f"/backups/{backup}", {"backup": replacement})).status == 200
    assert (await world.show(backup, "backup")).items() >= (TEXTS | replacement).items()
    assert await world.status(volume) == "available"

    world.fail("backup_delete")
    await world.remove(backup, "backup", until="error")
    await world.remove(backup, "backup")


@contract
async def test_a_chain_of_backups_goes_from_its_newest_end(world):
    volume = await world.volume("a")
    assert "No backups available" in refusal(await world.take("backup", volume, incremental=True))
    snapshot = await world.copy("snapshot", volume)
    await asyncio.sleep(1.1)
    full = await world.copy("backup", volume)
    of_old_data = await world.copy("backup", volume, snapshot_id=snapshot)
    taken_at = (await world.show(snapshot, "snapshot"))["created_at"]
    assert (await world.show(of_old_data, "backup"))["data_timestamp"] == taken_at

    async def has_dependents(backup):
        return (await world.show(backup, "backup"))["has_dependent_backups"]

    world.fail("backup")
    failed = await world.copy("backup", volume, until="error", incremental=True)
    assert (await world.show(failed, "backup"))["fail_reason"]
    assert not await has_dependents(full)
    assert "Incremental backups exist" in refusal(await world.cinder("DELETE", f"/backups/{full}"))
    await world.remove(failed, "backup")

    child = await world.copy("backup", volume, incremental=True)
    await world.until(True, has_dependents, full)
    assert not await has_dependents(of_old_data)
    await world.remove(child, "backup")
    await world.until(False, has_dependents, full)
    await world.remove(full, "backup")


@pytest.mark.parametrize("is_incremental", [False, True])
@contract
async def test_on_ceph_a_failed_backup_takes_the_data_of_a_snapshots_backup(world, is_incremental):
    world.use_ceph()
    volume = await world.volume("a")
    snapshot = await world.copy("snapshot", volume)
    first = await world.copy("backup", volume, snapshot_id=snapshot)
    shown = await world.show(first, "backup")
    assert (bool(shown["container"]), shown["object_count"]) == (True, 0)
    if is_incremental:
        await world.copy("backup", volume, until="error", incremental=True)
    else:
        second = await world.copy("backup", volume, until="error", snapshot_id=snapshot)
        assert "RBD image already exists" in (await world.show(second, "backup"))["fail_reason"]
        assert await world.has_data(first)
        await world.remove(second, "backup")
    assert (await world.status(first, "backup"), await world.has_data(first)) == ("available", False)


@contract
async def test_a_server_takes_a_name_and_description_while_it_builds_but_no_metadata(world):
    volume = await world.volume("a")
    world.slow("boot", 8)
    server = (await world.boot({volume: False}, metadata=CLAIM))["server"]["id"]
    path = f"/servers/{server}"
    await world.until(("in-use", "Nova", "Cinder"), world.pair, server, volume)
    assert refusal(await world.nova("DELETE", f"{path}/{CLAIM_PATH}")) == (
        f"409 conflictingRequest: Cannot 'delete metadata' instance {server} while it is in vm_state building"
    )
    assert (await world.nova("PUT", path, {"server": TEXTS})).status == 200
    await world.until("ACTIVE", world.status, server, "server")
    (listed,) = (await world.nova("GET", "/servers/detail", name="^b$"))["servers"]
    assert listed.items() >= (TEXTS | {"metadata": CLAIM}).items()
    assert [(await world.nova("DELETE", f"{path}/{CLAIM_PATH}")).status for _ in range(2)] == [204, 404]


@contract
async def test_deleting_a_server_deletes_its_flagged_volumes(world):
    kept, flagged_later = await world.volume("a"), await world.volume("b")
    root = {"destination_type": "volume", "volume_size": 1, "delete_on_termination": True}
    server = await world.booted({kept: False, flagged_later: False}, root=root)
    flag = {"volumeAttachment": {"volumeId": flagged_later, "delete_on_termination": True}}
    assert (await world.nova("PUT", f"/servers/{server}/os-volume_attachments/{flagged_later}", flag)).status == 202
    entries = (await world.show(server, "server"))["os-extended-volumes:volumes_attached"]
    (made,) = {entry["id"] for entry in entries if entry["delete_on_termination"]} - {flagged_later}
    assert (await world.show(made)).items() >= {"name": "", "bootable": "true", "status": "in-use"}.items()

    await world.remove(server, "server")
    for volume, end in ((kept, "available"), (flagged_later, "gone"), (made, "gone")):
        await world.until(end, world.status, volume)
    actions = (await world.nova("GET", f"/servers/{server}/os-instance-actions"))["instanceActions"]
    assert [action["action"] for action in actions] == ["delete", "create"]
    assert actions[0]["start_time"] > actions[1]["start_time"]
    for query, statuses in (({}, []), ({"changes-since": "2020-01-01T00:00:00Z"}, ["DELETED"])):
        assert [row["status"] for row in (await world.nova("GET", "/servers/detail", **query))["servers"]] == statuses


@contract
async def test_a_refused_boot_leaks_its_earlier_reservations(world):
    holder, first, taken = world.server("x"), await world.volume("a"), await world.volume("b")
    await world.ending(holder, await world.attach(holder, taken))
    assert f"Volume {taken} status must be available or downloading to reserve" in refusal(
        await world.boot({first: False, taken: False})
    )
    (record,) = (await world.cinder("GET", "/attachments", volume_id=first))["attachments"]
    assert (record["status"], await world.status(first)) == ("reserved", "reserved")
    for path in ("", "/os-instance-actions"):
        assert (await world.nova("GET", f"/servers/{record['instance']}{path}")).status == 404
    assert [(await world.cinder("DELETE", f"/attachments/{record['id']}")).status for _ in range(2)] == [200, 404]
    assert await world.status(first) == "available"

    (live,) = (await world.cinder("GET", "/attachments", volume_id=taken))["attachments"]
    assert (await world.cinder("DELETE", f"/attachments/{live['id']}")).status == 409


@pytest.mark.parametrize(
    ("failure", "plain_status", "flagged_status"),
    [("schedule", "reserved", "reserved"), ("boot", "available", "available"), ("abort", "available", "gone")],
)
@contract
async def test_what_a_failed_build_leaves_of_its_volumes(world, failure, plain_status, flagged_status):
    plain, flagged = await world.volume("a"), await world.volume("b")
    if failure == "schedule":
        world.leave_no_host()
    else:
        world.fail(failure)
    server = await world.booted({plain: False, flagged: True}, until="ERROR", metadata=CLAIM)
    failed = await world.show(server, "server")
    assert (bool(failed["fault"]["message"]), failed["OS-SRV-USG:launched_at"]) == (True, None)
    await world.until((plain_status, "Nova"), world.pair, server, plain)
    await world.until(flagged_status, world.status, flagged)
    assert refusal(await world.nova("DELETE", f"/servers/{server}/{CLAIM_PATH}")).endswith("in vm_state error")
    assert (await world.nova("PUT", f"/servers/{server}", {"server": TEXTS})).status == 200

    await world.remove(server, "server")
    await world.until("available", world.status, plain)
    await world.until("gone", world.status, flagged)
