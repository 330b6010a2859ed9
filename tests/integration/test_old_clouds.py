"""From Mitaka to the newest: the plain job works, and what a cloud lacks fails before any write."""

import pytest

from tests.integration.states import held_by, take


@pytest.mark.parametrize(
    ("nova", "cinder", "catalog"),
    [("2.25", "3.0", "volumev3"), ("2.53", "3.43", ["volumev3", "block-storage"]), (None, None, "block-storage")],
)
def test_the_plain_job(stowage, project, nova, cinder, catalog):
    server = project.server("s")
    project.cap(nova=nova, cinder=cinder)
    project.catalog(cinder=catalog)
    volume = stowage.converging.volume(name="v", image="cirros", volume_type="fast", metadata={"a": "1"})["volume"][
        "id"
    ]
    stowage.converging.server_volume(server="s", volume="v")
    assert held_by(project, volume) == {server}
    stowage.converging.volume_snapshot(volume="v", name="s", series="nightly", keep=1, force=True)
    stowage.converging.server_volume(server="s", volume="v", state="absent")
    stowage.converging.volume(name="v", size=2)
    stowage.converging.volume(name="v", state="absent", cascade=True)
    assert 406 not in {call.status for call in project.calls}


def test_missing_features_name_both_versions(stowage, project):
    server = project.server("s")
    project.attach(server, project.volume("attached"))
    project.volume("shared", volume_type="multiattach")
    take(project, "backup", project.volume("plain"), name="b")
    project.cap(nova="2.25", cinder="3.0")
    refused = stowage.refusing("unsupported")
    messages = {
        ("2.60 (Queens)", "2.25"): refused.server_volume(server="s", attachments=["plain", "shared"]),
        ("2.49 (Pike)", "2.25"): refused.server_volume(server="s", volume="plain", tag="t"),
        ("2.79 (Train)", "2.25"): refused.server_volume(server="s", volume="plain", delete_on_termination=True),
        ("2.85 (Ussuri)", "2.25"): refused.server_volume(server="s", volume="attached", delete_on_termination=True),
        ("3.42 (Pike)", "3.0"): refused.volume(name="attached", size=2, description="d"),
        ("3.47 (Queens)", "3.0"): refused.volume(name="restored", backup="b"),
        ("3.43 (Pike)", "3.0"): refused.volume_backup(volume="plain", series="nightly"),
    }
    for (needed, offered), result in messages.items():
        assert needed in result["msg"]
        assert f"to {offered};" in result["msg"]


def test_a_version_in_clouds_yaml_does_not_override_the_choice(stowage, project):
    project.server("s")
    project.volume("v", volume_type="multiattach")
    cloud = project.cloud | {"compute_api_version": "2.101", "block_storage_api_version": "3.10"}
    stowage.server_volume(cloud=cloud, server="s", volume="v")
    assert [call.version for call in project.writes] == ["2.60"]
