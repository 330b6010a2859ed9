"""A volume keeps its bytes when it changes hands or form."""

from tests.integration.client import Client
from tests.production.data import scribble


def test_a_transferred_volume(sandbox, project, stowage):
    volume_id = project.volume("v")
    written = scribble(project, volume_id, 0)
    with sandbox.project() as other:
        stowage.volume_transfer(volume="v", to_cloud=other.cloud)
        assert [other.checksum(volume["id"]) for volume in other.volumes()] == [written]


def test_an_image(project, stowage):
    written = scribble(project, project.volume("v"), 0)
    stowage.volume_image(volume="v", name="golden", disk_format="qcow2")
    assert project.checksum(stowage.volume(name="copy", size=1, image="golden")["volume"]["id"]) == written


def test_a_volume_that_is_unmanaged_and_managed_again(sandbox):
    with sandbox.project(admin=True) as project:
        stowage, volume_id = Client(project), project.volume("old", volume_type="elsewhere")
        written = scribble(project, volume_id, 0)
        stowage.volume_manage(name="old", state="absent")
        source = {"host": "sandbox@second#second", "source_name": f"volume-{volume_id}", "volume_type": "elsewhere"}
        assert project.checksum(stowage.volume_manage(name="new", **source)["volume"]["id"]) == written
