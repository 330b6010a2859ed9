"""What Train shows of a volume's use, and of the volumes that Cinder makes for itself."""

import pytest

from tests.integration.states import act_on, attach_in_cinder_only, take
from tests.integration.test_cleanup import RUTHLESS


def by_a_detach(project, server, volume):
    project.attach(server, volume)
    project.age(volume)
    project.api.delete("compute", f"/servers/{server}/os-volume_attachments/{volume}")


def by_deleting_the_server(project, server, volume):
    project.attach(server, volume)
    project.age(volume)
    project.delete_server(server)


def by_the_calls_from_before_queens(project, server, volume):
    attach_in_cinder_only(project, volume, server)
    project.age(volume)
    act_on(project, volume, "os-detach")


@pytest.mark.parametrize("free", [by_a_detach, by_deleting_the_server, by_the_calls_from_before_queens])
def test_volume_that_was_just_freed_is_not_idle(stowage, project, free):
    volume = project.volume("v")
    free(project, project.server("s"), volume)
    project.until(lambda: project.show_volume(volume)["status"] == "available")
    assert not stowage.volume_cleanup(**RUTHLESS | {"min_age": "1d"})["changed"]
    project.age(volume)
    assert [each["id"] for each in stowage.volume_cleanup(**RUTHLESS | {"min_age": "1d"})["deleted"]] == [volume]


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
