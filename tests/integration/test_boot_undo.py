"""A boot that goes wrong takes nothing of the user's, or of a rival's, with it."""

import pytest

from ansible_collections.stowage.openstack.plugins.module_utils._cloud.microversions import Feature
from tests.integration.releases import require
from tests.integration.states import held_by, records, reserve_for_nobody, servers

BARE = {"name": "s", "flavor": "tiny", "nics": []}
NEW_ROOT = {"image": "cirros", "boot_from_volume": True, "volume_size": 1, "volume_type": "fast"}


def flags(project, server):
    listed = project.show_server(server)["os-extended-volumes:volumes_attached"]
    return {entry["id"]: entry["delete_on_termination"] for entry in listed}


def states(project):
    return {volume["id"]: volume["status"] for volume in project.volumes()}


@pytest.mark.parametrize("waits", [True, False])
def test_aborted_build_keeps_volumes_that_are_to_die_with_the_server(stowage, project, waits):
    require(project, Feature.CHANGE_DELETE_FLAG)
    root, data = stowage.volume(name="root", image="cirros")["volume"]["id"], project.volume("data")
    disks = {"boot_volume": "root", "terminate_volume": True, "volumes": [{"name": "data", "delete_on_termination": 1}]}
    project.knobs(plug_fail=1)
    stowage.failing("boot_failed").server_boot(**BARE, **disks, wait=waits)
    assert (states(project), servers(project)) == ({root: "available", data: "available"}, [])
    result = stowage.converging.server_boot(**BARE, **disks, wait=waits)
    assert flags(project, result["server"]["id"]) == {root: True, data: True}
    assert [(each["volume_id"], each["delete_on_termination"]) for each in result["attachments"]] == [(data, True)]


def test_where_the_flag_cannot_be_set_later_only_a_new_volume_gets_it(stowage, project):
    project.cap(nova="2.79")
    stowage.volume(name="old", image="cirros")
    stowage.refusing("unsupported").server_boot(**BARE, boot_volume="old", terminate_volume=True)
    new = {"name": "new", "size": 1, "delete_on_termination": True}
    stowage.refusing("unsupported").server_boot(**BARE, image="cirros", volumes=[new, new | {"name": "old"}])
    server = stowage.converging.server_boot(**BARE, image="cirros", volumes=[new])["server"]["id"]
    assert list(flags(project, server).values()) == [True]


@pytest.mark.parametrize("entry", [{"name": "kept"}, {"name": "new", "size": 1, "is_protected": True}])
def test_protected_volume_never_gets_the_flag(stowage, project, entry):
    stowage.volume(name="kept", size=1, is_protected=True)
    stowage.refusing("protected").server_boot(**BARE, image="cirros", volumes=[entry | {"delete_on_termination": True}])


@pytest.mark.parametrize("name", ["somebody's", ""])
def test_undo_keeps_a_volume_that_it_did_not_make(stowage, project, name):
    stranger = project.volume(name)
    project.age(stranger, days=1)

    def list_it_too(body):
        for server in body.get("servers") or filter(None, [body.get("server")]):
            server.get("os-extended-volumes:volumes_attached", []).append({"id": stranger})

    project.inject(method="GET", path="/servers/", edit_reply=list_it_too)
    project.knobs(boot_fail=1)
    stowage.failing("boot_failed").server_boot(**BARE, **NEW_ROOT)
    assert states(project) == {stranger: "available"}


@pytest.mark.parametrize("terminates", [True, False])
def test_undo_keeps_a_root_that_an_earlier_run_left(stowage, project, terminates):
    project.cap(nova="2.60")
    image = project.sandbox.image_id
    used = project.volume("s-root", imageRef=image, volume_type="fast", metadata={"stowage:unbooted": image})
    project.knobs(plug_fail=1)
    stowage.failing("boot_failed").server_boot(**BARE, **NEW_ROOT, terminate_volume=terminates)
    project.until(lambda: states(project) == {used: "available"})


def test_refusal_that_names_no_volume_leaves_a_rivals_reservation(stowage, project):
    volume, theirs = project.volume("data"), []
    refusal = {"status": 400, "body": {"badRequest": {"message": "No."}}}
    project.inject(
        method="POST", path="/servers$", **refusal, before=lambda: theirs.append(reserve_for_nobody(project, volume))
    )
    stowage.regardless.server_boot(**BARE, image="cirros", volumes=["data"])
    assert [record["id"] for record in records(project)] == [theirs[0]["id"]]


def test_refused_boot_deletes_the_root_that_it_made(stowage, project):
    project.cap(nova="2.60")
    project.inject(method="POST", path="/servers$", status=403, body={"forbidden": {"message": "No."}})
    stowage.failing("forbidden").server_boot(**BARE, **NEW_ROOT)
    assert project.volumes() == []


def test_server_in_a_cell_that_is_down_is_not_absent(stowage, project):
    server, volume = project.server("s"), project.volume("v")
    project.attach(server, volume)
    project.inject(path=r"/servers/detail\?", status=200, body={"servers": []})
    project.inject(path="/servers$", method="GET", status=200, body={"servers": [{"id": server, "status": "UNKNOWN"}]})
    assert "cell of Nova is down" in stowage.refusing("cloud_unavailable").server_boot(**BARE, image="cirros")["msg"]
    stowage.refusing("cloud_unavailable").server_volume(server="s", volume="v", state="absent")
    assert held_by(project, volume) == {server}
