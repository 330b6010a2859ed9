"""Train can't change delete_on_termination, and deletes the volumes that have it when it aborts a build."""

from tests.integration.states import held_by, records
from tests.integration.test_server_boot import BARE, servers


def test_nova_itself_deletes_the_volume_of_an_aborted_build(project):
    volume = project.volume("data")
    root = {"uuid": project.sandbox.image_id, "source_type": "image", "destination_type": "local", "boot_index": 0}
    data = {"uuid": volume, "source_type": "volume", "destination_type": "volume", "delete_on_termination": True}
    project.knobs(plug_fail=1)
    server = project.server("s", wait=False, block_device_mapping_v2=[root, data])
    project.until(lambda: project.show_volume(volume) is None)
    project.until(lambda: project.show_server(server)["status"] == "ERROR")


def test_existing_volume_is_never_put_at_that_risk(stowage, project):
    volume = project.volume("data")
    project.knobs(plug_fail=1)
    wish = {"name": "s", **BARE, "volumes": [{"name": "data", "delete_on_termination": True}]}
    assert "2.85" in stowage.refusing("unsupported").server_boot(**wish)["msg"]
    assert project.show_volume(volume)["status"] == "available"


def test_aborted_build_frees_the_volumes_and_a_rerun_works(stowage, project):
    volume = project.volume("data")
    project.knobs(plug_fail=1)
    wish = {"name": "s", **BARE, "volumes": ["data", {"name": "scratch", "size": 1, "delete_on_termination": True}]}
    stowage.failing("boot_failed").server_boot(**wish)
    assert (servers(project), records(project), project.show_volume(volume)["status"]) == ([], [], "available")
    server = stowage.server_boot(**wish)["server"]["id"]
    assert {each["name"]: held_by(project, each["id"]) for each in project.volumes()} == {
        "data": {server},
        "scratch": {server},
    }
