"""What Train shows of a volume's use, and of the volumes that Cinder makes for itself."""

import uuid

import pytest

from tests.integration.states import copies, take
from tests.integration.test_cleanup import RUTHLESS


def by_a_detach(project, server, volume):
    project.attach(server, volume)
    project.age(volume)
    project.api.delete("compute", f"/servers/{server}/os-volume_attachments/{volume}")


def by_deleting_the_server(project, server, volume):
    project.attach(server, volume)
    project.age(volume)
    project.delete_server(server)


@pytest.mark.parametrize("free", [by_a_detach, by_deleting_the_server])
def test_volume_that_was_just_freed_is_not_idle(stowage, project, free):
    volume = project.volume("v")
    free(project, project.server("s"), volume)
    project.until(lambda: project.show_volume(volume)["status"] == "available")
    assert not stowage.volume_cleanup(**RUTHLESS | {"min_age": "1d"})["changed"]
    project.age(volume)
    assert [each["id"] for each in stowage.volume_cleanup(**RUTHLESS | {"min_age": "1d"})["deleted"]] == [volume]


def test_root_that_nova_made_looks_idle_at_once_and_still_survives(stowage, project):
    """Nova attaches its own volumes with Cinder's older calls, whose detach leaves `updated_at` as it was."""
    root = {"uuid": project.sandbox.image_id, "source_type": "image", "destination_type": "volume", "volume_size": 1}
    server = project.server("s", imageRef="", block_device_mapping_v2=[root | {"boot_index": 0}])
    (volume,) = (each["id"] for each in project.volumes())
    project.age(volume)
    before = project.show_volume(volume)["updated_at"]
    project.delete_server(server)
    project.until(lambda: project.show_volume(volume)["status"] == "available")
    assert project.show_volume(volume)["updated_at"] == before
    assert not stowage.volume_cleanup(whole_project=True, min_age="0s", grace="0s")["changed"]
    result = stowage.volume_cleanup(whole_project=True, kinds=["unattached"], min_age="14d", grace="0s")
    assert ([each["id"] for each in result["marked"]], result["deleted"]) == ([volume], [])


@pytest.mark.parametrize("is_from_a_snapshot", [False, True], ids=["of the volume", "of a snapshot"])
def test_temporary_volume_of_a_backup_is_kept(stowage, project, is_from_a_snapshot):
    volume = project.volume("v")
    project.attach(project.server("s"), volume)
    source = {"snapshot_id": take(project, "snapshot", volume, force=True)} if is_from_a_snapshot else {}
    project.knobs(backup_s=60)
    project.api.post("volume", "/backups", json={"backup": {"volume_id": volume, "force": True, **source}})
    (temporary,) = project.until(
        lambda: [each for each in project.volumes(f"backup-vol-{volume}") if each["status"] == "available"]
    )
    assert "consumes_quota" not in temporary
    result = stowage.volume_cleanup(**RUTHLESS)
    assert temporary["id"] in [each["id"] for each in result["kept"]]
    assert project.writes == []


def test_restored_kubernetes_volume_is_no_duplicate_once_its_backup_is_gone(stowage, project):
    """Train doesn't note `src_backup_id` on a restored volume, which has the name and metadata of the original."""
    live = project.volume(f"pvc-{uuid.uuid4()}")
    project.attach(project.server("node"), live)
    backup = take(project, "backup", live, force=True)
    restored = project.api.post("volume", f"/backups/{backup}/restore", json={"restore": {}})["restore"]["volume_id"]
    project.until(lambda: project.show_volume(restored)["status"] == "available")
    project.until(lambda: copies(project, "backup")[0]["status"] == "available")
    project.api.delete("volume", f"/backups/{backup}")
    project.until(lambda: not copies(project, "backup"))
    assert [project.show_volume(restored)[key] for key in ("name", "metadata")] == [
        project.show_volume(live)["name"],
        {},
    ]
    assert not stowage.volume_cleanup(whole_project=True, min_age="0s", grace="0s")["changed"]
