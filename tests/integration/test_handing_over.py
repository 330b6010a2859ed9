"""Volumes that change hands or form: transfers, images, retypes, and volumes that Cinder takes in or lets go of."""

import json

import pytest

from tests.integration.client import Client, at_once
from tests.integration.states import take

SECOND = {"host": "sandbox@second#second", "volume_type": "elsewhere"}
STARTING = {"method": "POST", "path": "/os-volume-transfer$"}
ACCEPTING = {"method": "POST", "path": "/accept$"}
UPLOADING = {"method": "POST", "body_matches": "os-volume_upload_image"}


@pytest.fixture
def other(sandbox):
    with sandbox.project() as receiver:
        yield receiver


def states(project):
    return {volume["name"]: volume["status"] for volume in project.volumes()}


def transfers(project):
    return project.api.get("volume", "/os-volume-transfer")["transfers"]


def images(project):
    found = project.api.get("image", f"/images?owner={project.id}")["images"]
    return [(each["name"], each["status"]) for each in found]


def test_volumes_are_transferred_with_their_snapshots(stowage, project, other, tmp_path):
    ids = [project.volume("a"), project.volume("b")]
    take(project, "snapshot", ids[0], name="s")
    log = {"sdk_log_path": str(tmp_path / "log"), "sdk_log_level": "DEBUG"}
    result = stowage.converging.volume_transfer(volumes=["a", ids[1]], to_cloud=other.cloud, **log)
    assert [volume["id"] for volume in result["volumes"]] == ids
    assert (states(project), states(other), transfers(project)) == ({}, {"a": "available", "b": "available"}, [])
    assert Client(other).volume_snapshot_info(volume="a")["volume_snapshots"]
    keys = [call.body["accept"]["auth_key"] for call in other.writes]
    shown = json.dumps(result) + (tmp_path / "log").read_text()
    assert len(keys) == 2
    assert not [secret for secret in (*keys, other.cloud["auth"]["password"]) if secret in shown]


def test_a_transfer_that_cannot_work_is_refused_first(stowage, project, other):
    project.attach(project.server("s"), project.volume("held"))
    project.volume("a"), project.volume("b"), project.volume("twin"), other.volume("twin")
    other.quota(volumes=2)
    for code, names in {"in_use": ["a", "held"], "ambiguous_name": ["twin"], "quota_exceeded": ["a", "b"]}.items():
        stowage.refusing(code).volume_transfer(volumes=names, to_cloud=other.cloud)
    stowage.refusing("invalid_option").volume_transfer(volume="a", to_cloud=project.cloud)
    wrong = other.cloud | {"auth": other.cloud["auth"] | {"password": "not-the-password"}}
    assert "for `to_cloud`" in stowage.refusing("login_refused").volume_transfer(volume="a", to_cloud=wrong)["msg"]


def test_a_transfer_that_fails_is_taken_back(stowage, project, other):
    project.volume("v", size=2)
    other.quota(gigabytes=1)
    stowage.failing("quota_exceeded").volume_transfer(volume="v", to_cloud=other.cloud)
    assert (states(project), transfers(project)) == ({"v": "available"}, [])


def test_a_transfer_survives_lost_replies_rivals_and_a_killed_run(stowage, project, other):
    project.volume("lost"), project.volume("raced")
    for name, label in (("killed", f"stowage:to-{other.id}"), ("offered", "by hand")):
        body = {"transfer": {"volume_id": project.volume(name), "name": label}}
        project.api.post("volume", "/os-volume-transfer", json=body)
    stowage.refusing("needs_a_person").volume_transfer(volume="offered", to_cloud=other.cloud)
    project.inject(**STARTING, times=1, lose_reply="reset")
    other.inject(**ACCEPTING, times=1, lose_reply="504")
    stowage.volume_transfer(volumes=["lost", "killed"], to_cloud=other.cloud)
    at_once(*[lambda: stowage.volume_transfer(volume="raced", to_cloud=other.cloud)] * 3)
    assert states(other) == dict.fromkeys(("lost", "raced", "killed"), "available")
    assert [transfer["name"] for transfer in transfers(project)] == ["by hand"]


def test_a_volume_becomes_an_image_once(stowage, project):
    volume_id, _other = project.volume("v"), project.volume("w")
    wanted = {"volume": "v", "name": "a: b"}
    image = stowage.converging.volume_image(**wanted, properties={"os_distro": "debian", "x": 1})["image"]
    assert (image["status"], image["os_distro"], image["properties"]["x"]) == ("active", "debian", "1")
    assert image["properties"]["stowage:source_volume"] == volume_id
    assert "x" not in stowage.converging.volume_image(**wanted, properties={"x": None})["image"]["properties"]
    stowage.refusing("cannot_change").volume_image(volume="w", name="a: b")
    stowage.refusing("cannot_change").volume_image(**wanted, disk_format="qcow2")
    assert (images(project), states(project)["v"]) == ([("a: b", "active")], "available")


def test_an_upload_survives_a_lost_reply_and_rivals(stowage, project):
    project.volume("v")
    project.knobs(upload_s=1)
    project.inject(**UPLOADING, times=1, lose_reply="reset")
    project.inject(method="PATCH", times=1, lose_reply="504")
    results = at_once(*[lambda: stowage.volume_image(volume="v", name="i")] * 3)
    assert len({result["image"]["id"] for result in results}) == 1
    assert images(project) == [("i", "active")]


def test_no_image_stays_queued(stowage, project):
    volume_id = project.volume("v")
    project.knobs(upload_fail=1)
    stowage.failing("rolled_back").volume_image(volume="v", name="i")
    assert images(project) == []
    project.api.post("image", "/images", json={"name": f"i~uploading-{volume_id}"})  # as when Cinder dies
    stowage.volume_image(volume="v", name="i")
    assert images(project) == [("i", "active")]


def test_retype(stowage, project):
    project.volume("a", volume_type="fast"), project.volume("b", volume_type="fast")
    result = stowage.converging.volume_retype(volumes=["a", {"name": "b"}], new_type="slow")
    assert [volume["volume_type"] for volume in result["volumes"]] == ["slow", "slow"]
    assert "migration_policy" in stowage.failing("rolled_back").volume_retype(name="a", new_type="elsewhere")["msg"]
    assert "size" not in stowage.refusing("not_found").volume_retype(name="c", new_type="slow")["msg"]


def test_image_metadata_merges(stowage, project):
    project.volume("v")
    stowage.converging.volume_image_metadata(volume="v", image_metadata={"a": 1, "b": "x", "c": True})
    project.inject(method="POST", path="/action$", times=1, lose_reply="reset")
    result = stowage.converging.volume_image_metadata(volumes=["v"], image_metadata={"a": 2, "b": None})
    assert result["volumes"][0]["volume_image_metadata"] == {"a": "2", "c": "True"}


def test_a_volume_is_unmanaged_and_managed_again(sandbox):
    with sandbox.project(admin=True) as project:
        stowage, kept = Client(project), project.volume("kept", volume_type="elsewhere")
        source = SECOND | {"source_name": f"volume-{project.volume('old', size=2, volume_type='elsewhere')}"}
        stowage.volume(name="kept", is_protected=True)
        stowage.refusing("protected").volume_manage(name="kept", state="absent")
        stowage.converging.volume_manage(name="old", state="absent")

        stowage.refusing("cannot_change").volume_manage(name="kept", **source)
        stowage.refusing("in_use").volume_manage(name="new", **SECOND, source_name=f"volume-{kept}")
        stowage.refusing("not_found").volume_manage(name="new", **SECOND, source_name="nothing")
        assert stowage.check.volume_manage(name="new", **source)["changed"]
        project.inject(method="POST", path="/manageable_volumes$", times=1, lose_reply="reset")
        results = at_once(*[lambda: stowage.volume_manage(name="new", **source)] * 2)
        (new,) = project.volumes("new")
        assert {(result["volume"]["id"], result["volume"]["size"]) for result in results} == {(new["id"], 2)}
        assert not stowage.volume_manage(name="new", **source)["changed"]
