from functools import partial

import pytest

from ansible_collections.stowage.openstack.plugins.module_utils._cloud.records import Action, AttachmentRecord, Server
from ansible_collections.stowage.openstack.plugins.module_utils._errors import Failure
from ansible_collections.stowage.openstack.plugins.module_utils._operations.attachment.holders import Holder, Holds
from ansible_collections.stowage.openstack.plugins.module_utils._operations.attachment.plan import plan_attachment
from ansible_collections.stowage.openstack.plugins.module_utils._operations.attachment.steps import (
    AttachmentObservation,
    AttachmentWish,
    judge_attach,
    judge_detach,
)
from ansible_collections.stowage.openstack.plugins.module_utils._operations.lookup import Named
from tests.unit.things import id_of, offer, outline, server, volume

DETACH = {"is_present": False}
EMPTY, LISTING = server(), server(volumes="v")
TWICE = Server(LISTING.json | {"os-extended-volumes:volumes_attached": [{"id": id_of("v")}] * 2})
OTHER = server("o", volumes="v")
SHELVED = server(doomed="v", status="SHELVED_OFFLOADED")
FAILED = Action({"request_id": "r", "message": "Error"})
RUNNING = Action({"request_id": "r", "events": [{"event": "e", "finish_time": None}]})

STOP = DETACH | {"stop_server": True}
FROM_VOLUME = server(volumes="vw", image="")
FROM_IMAGE = server(volumes="vw", image={"id": "i"})
BOOTABLE = volume(on="s", bootable="true")
PROTECTED = {"metadata": {"stowage:protected": "yes"}}


def devices(v, w=None):
    return {"devices": {id_of(name): f"/dev/{device}" for name, device in (("v", v), ("w", w)) if device}}


def seen(on, found, *holders, nova="2.104", **fields):
    return AttachmentObservation(on, Named(found), offer(nova), Holds(holders), **fields)


def holder(status, by=None, name="o", **fields):
    return Holder(AttachmentRecord({"id": "r", "status": status, "instance": id_of(name)}), by, **fields)


def shared(**fields):
    return volume(multiattach=True, **fields)


@pytest.mark.parametrize(
    ("wish", "found", "expected"),
    [
        ({}, seen(EMPTY, volume()), "Attach"),
        ({}, seen(EMPTY, volume(metadata={"stowage:mark": "m"})), "RemoveKey Attach"),
        ({}, seen(EMPTY, volume(metadata={"stowage:mark": "m", "stowage:claim": "t"})), "RemoveKey RemoveKey Attach"),
        ({}, seen(LISTING, volume(on="s", metadata={"stowage:claim": "t"})), "RemoveKey"),
        ({}, seen(LISTING, volume(on="s")), ""),
        ({}, seen(server(volumes="v", locked=True), volume(on="s")), ""),
        ({}, seen(SHELVED, volume(status="reserved")), ""),
        ({}, seen(LISTING, volume(on="s", status="error")), "resource_error"),
        ({}, seen(LISTING, volume(on="s", status="detaching")), "wait"),
        ({}, seen(LISTING, shared(on="so", status="detaching")), "wait"),
        ({}, seen(EMPTY, volume(), named_by_nova=OTHER), "doubt:records_disagree Attach"),
        ({}, seen(LISTING, volume(status="attaching")), "wait"),
        ({}, seen(LISTING, volume()), "doubt:records_disagree"),
        ({}, seen(LISTING, volume(), is_migrating=True), "wait"),
        ({}, seen(EMPTY, volume(on="s")), "doubt:records_disagree"),
        ({}, seen(server(status="BUILD"), volume()), "wait Attach"),
        ({}, seen(server(**{"OS-EXT-STS:task_state": "resize_prep"}), volume()), "wait Attach"),
        ({}, seen(server(status="RESCUE"), volume()), "needs_a_person"),
        ({}, seen(server(volumes="v", status="ERROR"), volume()), "needs_a_person"),
        ({}, seen(EMPTY, volume(status="downloading")), "wait Attach"),
        ({}, seen(EMPTY, volume(on="o", status="detaching")), "wait Attach"),
        ({}, seen(EMPTY, volume(on="o"), holder("attached", OTHER)), "held_elsewhere"),
        ({}, seen(EMPTY, volume(on="o"), holder("attached")), "held_elsewhere"),
        ({}, seen(EMPTY, volume(on="o"), holder("attached", is_deleted=True)), "doubt:stale_attachment Attach"),
        ({}, seen(EMPTY, volume(status="reserved"), holder("reserved")), "doubt:stale_attachment Attach"),
        ({}, seen(EMPTY, shared(on="o")), "Attach"),
        ({}, seen(EMPTY, shared(status="reserved"), holder("reserved", OTHER)), "wait Attach"),
        (
            {},
            seen(EMPTY, shared(status="reserved"), holder("reserved", server("o", "v", status="SHELVED_OFFLOADED"))),
            "held_elsewhere",
        ),
        ({}, seen(EMPTY, shared(), nova="2.59"), "unsupported"),
        ({"tag": "t"}, seen(server(status="SHELVED_OFFLOADED"), volume()), "needs_a_person"),
        ({"delete_on_termination": False}, seen(EMPTY, volume(), nova="2.25"), "Attach"),
        ({"delete_on_termination": True}, seen(LISTING, volume(on="s")), "SetDeleteFlag"),
        ({"delete_on_termination": True}, seen(EMPTY, volume(**PROTECTED)), "protected"),
        ({"delete_on_termination": True}, seen(LISTING, volume(on="s", **PROTECTED)), "protected"),
        ({"delete_on_termination": False}, seen(server(doomed="v"), volume(on="s", **PROTECTED)), "SetDeleteFlag"),
        (DETACH, seen(FROM_VOLUME, volume(on="s"), **devices("vda", "vdb")), "refused"),
        (DETACH, seen(FROM_VOLUME, volume(on="s"), **devices("vdc")), "refused"),
        (DETACH, seen(SHELVED.having(image=""), volume(status="reserved"), **devices("sda")), "refused"),
        (DETACH, seen(FROM_VOLUME, BOOTABLE, **devices("vda", "hda")), "Detach"),
        (STOP, seen(FROM_VOLUME, BOOTABLE, **devices("vda", "hda")), "refused"),
        (STOP, seen(FROM_VOLUME, volume(on="s"), **devices("sda", "vda")), "StopServer Detach"),
        (STOP, seen(FROM_VOLUME, BOOTABLE, **devices("vdb", "vda")), "StopServer Detach"),
        (STOP, seen(FROM_VOLUME, BOOTABLE, **devices("vdb", "vdc")), "refused"),
        (STOP, seen(FROM_IMAGE, BOOTABLE, **devices("vdb", "vdc")), "StopServer Detach"),
        (STOP, seen(FROM_IMAGE, BOOTABLE, **devices("vda", "vdb")), "refused"),
        *(
            (
                STOP,
                seen(
                    FROM_VOLUME.having(**{"OS-EXT-SRV-ATTR:root_device_name": root}), BOOTABLE, **devices("vda", "hda")
                ),
                expected,
            )
            for root, expected in (("/dev/vda", "refused"), ("/dev/hda", "StopServer Detach"))
        ),
        *(
            (STOP, seen(LISTING.having(status=status), volume(on="s")), "needs_a_person")
            for status in ("PAUSED", "SUSPENDED", "RESCUE", "VERIFY_RESIZE")
        ),
        (STOP, seen(LISTING.having(locked=True), volume(on="s")), "server_locked"),
        (STOP, seen(LISTING, volume(on="s", status="error")), "resource_error"),
        (STOP, seen(LISTING, volume(on="s", status="backing-up")), "wait StopServer Detach"),
        (DETACH, seen(EMPTY, shared(on="o"), holder("reserved", name="s")), "doubt:records_disagree Detach"),
        (DETACH, seen(EMPTY, volume(on="o")), ""),
        (DETACH, seen(LISTING, volume(on="s")), "Detach"),
        (DETACH, seen(LISTING, shared(on="s", status="attaching")), "wait Detach"),
        (DETACH, seen(LISTING, volume(on="s", status="backing-up")), "wait Detach"),
        (DETACH, seen(LISTING, volume()), "doubt:records_disagree Detach"),
        (DETACH, seen(SHELVED, volume(status="reserved")), "SetDeleteFlag Detach"),
        (DETACH, seen(SHELVED, volume(status="reserved"), nova="2.84"), "unsupported"),
        (
            DETACH | {"stop_server": True},
            seen(server(volumes="v", status="ERROR"), volume(on="s")),
            "StopServer Detach",
        ),
        (DETACH, seen(None, volume(on="s"), holder("attached", name="s", is_deleted=True)), "RemoveRecord"),
        (DETACH, seen(None, volume(on="s"), holder("attached", name="s")), "stale_attachment"),
    ],
)
def test_plan(wish, found, expected):
    assert outline(plan_attachment, AttachmentWish(id_of("s"), "v", **wish), found) == expected


def verdict(judge, found):
    try:
        pending = judge(found)
    except Failure as failure:
        return failure.code.name.lower()
    return (
        "done" if pending is None else f"doubt:{pending.otherwise.code.name.lower()}" if pending.otherwise else "wait"
    )


@pytest.mark.parametrize(
    ("judge", "found", "expected"),
    [
        (judge_attach, seen(LISTING, volume()), "wait"),
        (judge_attach, seen(LISTING, shared(on="o")), "wait"),
        (judge_attach, seen(LISTING, volume(on="s", status="attaching")), "wait"),
        (judge_attach, seen(LISTING, volume(on="s")), "done"),
        (judge_attach, seen(EMPTY, volume()), "doubt:rolled_back"),
        (judge_attach, seen(EMPTY, shared(on="o"), action=FAILED), "rolled_back"),
        (judge_attach, seen(LISTING, volume(status="reserved"), action=FAILED), "rolled_back"),
        (judge_detach, seen(EMPTY, shared(on="o")), "done"),
        (partial(judge_detach, copies=3), seen(TWICE, shared(on="ss")), "done"),
        (partial(judge_detach, copies=3), seen(TWICE, shared(on="ss"), action=RUNNING), "wait"),
        (partial(judge_detach, copies=2), seen(TWICE, shared(on="ss")), "doubt:rolled_back"),
        (judge_detach, seen(LISTING, volume(on="s", status="detaching")), "wait"),
        (judge_detach, seen(LISTING, volume(), action=RUNNING), "wait"),
        (judge_detach, seen(LISTING, volume(), action=FAILED), "doubt:records_disagree"),
        (judge_detach, seen(LISTING, volume(on="s"), action=FAILED), "rolled_back"),
        (judge_detach, seen(LISTING, volume(on="s", status="detaching"), action=FAILED), "doubt:rolled_back"),
        (judge_detach, seen(LISTING, shared(on="o", status="detaching"), action=FAILED), "wait"),
        (judge_detach, seen(LISTING, volume(on="s")), "doubt:rolled_back"),
    ],
)
def test_verdict(judge, found, expected):
    assert verdict(judge, found) == expected
