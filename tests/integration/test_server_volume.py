"""The module `server_volume` on a cloud that behaves."""

import pytest

from ansible_collections.stowage.openstack.plugins.module_utils._cloud.microversions import Feature
from tests.integration.releases import require
from tests.integration.states import held_by, records, shelve


def test_attach_and_detach(stowage, project):
    server, volume = project.server("s"), project.volume("v")
    result = stowage.converging.server_volume(server="s", volume="v")
    assert held_by(project, volume) == {server}
    assert result["volume"]["status"] == "in-use"
    assert result["attachment"] == {
        "server_id": server,
        "volume_id": volume,
        "attachment_id": project.show_volume(volume)["attachments"][0]["attachment_id"],
        "device": project.show_volume(volume)["attachments"][0]["device"],
        "tag": None,
        "delete_on_termination": False,
    }
    assert (result["diff"]["before"]["attached"], result["diff"]["after"]["attached"]) == (False, True)

    stowage.converging.server_volume(server=server, volume=volume, state="absent")
    assert held_by(project, volume) == set()
    assert project.show_volume(volume)["status"] == "available"


def test_list_with_a_shared_volume(stowage, project):
    servers = project.servers("a", "b", "c")
    shared, own = project.volume("shared", volume_type="multiattach"), project.volume("own")
    entries = [{"server": name, "volume": "shared"} for name in "cab"] + [{"server": "a", "volume": "own"}]
    result = stowage.converging.server_volume(attachments=entries)
    assert [each["server_id"] for each in result["attachments"]] == [servers[index] for index in (2, 0, 1, 0)]
    assert (held_by(project, shared), held_by(project, own)) == (set(servers), {servers[0]})

    stowage.converging.server_volume(volume="shared", state="absent", attachments=[{"server": "a"}, {"server": "b"}])
    assert held_by(project, shared) == {servers[2]}


def test_tag_and_delete_flag(stowage, project):
    server, volume = project.server("s"), project.volume("v")
    path = f"/servers/{server}/os-volume_attachments/{volume}"
    stowage.converging.server_volume(server="s", volume="v", tag="data", delete_on_termination=True)
    found = project.api.get("compute", path, version="2.79")["volumeAttachment"]
    assert (found["tag"], found["delete_on_termination"]) == ("data", True)
    stowage.refusing("cannot_change").server_volume(server="s", volume="v", tag="other")

    require(project, Feature.CHANGE_DELETE_FLAG)
    stowage.converging.server_volume(server="s", volume="v", delete_on_termination=False)
    assert not project.api.get("compute", path, version="2.79")["volumeAttachment"]["delete_on_termination"]


def test_server_names_are_not_patterns(stowage, project):
    names = ["db1", "db10", "db.", "db(1", "dö"]
    servers = project.servers(*names)
    assert [stowage.volume_info(server=name)["server"]["id"] for name in names] == list(servers)


def test_bad_input_is_refused_before_any_write(stowage, project):
    one, _other = project.servers("one", "other")
    project.volume("free")
    project.attach(one, project.volume("held"))
    cases = [
        ("not_found", {"server": "nobody", "volume": "held"}, 'no server "nobody"'),
        ("not_found", {"server": "nobody", "volume": "held", "state": "absent"}, one),
        ("not_found", {"server": "one", "volume": "nothing"}, 'no volume "nothing"'),
        ("held_elsewhere", {"server": "other", "volume": "held"}, one),
        ("invalid_option", {"server": "other", "volume": "free"}, "already has it"),
        ("invalid_option", {"server": "other", "volume": " "}, "`attachments[1].volume` is blank"),
        ("invalid_option", {"server": "one", "volume": "held", "tag": "a/b"}, "tag"),
    ]
    for code, wish, words in cases:
        entries = [{"server": "one", "volume": "free"}, wish]
        assert words in stowage.refusing(code).server_volume(attachments=entries)["msg"]


@pytest.mark.parametrize(("server", "volume"), [("s", "later"), ("later", "later"), ("s", None)])
def test_check_mode_trusts_earlier_tasks(stowage, project, server, volume):
    project.server("s")
    result = stowage.check.server_volume(server=server, volume=volume)
    assert result["changed"]
    assert result["diff"]["after"]["attached"]
    assert "earlier task" in result["warnings"][0]


def test_detaching_what_does_not_exist_changes_nothing(stowage, project):
    project.volume("v")
    for wish in ({"server": "gone", "volume": "v"}, {"server": "gone", "volume": "gone"}):
        result = stowage.server_volume(state="absent", **wish)
        assert not result["changed"]
        assert "nothing to detach" in result["warnings"][0]


def test_stop_server_powers_off_first(stowage, project):
    server = project.server("s")
    for name in "ab":
        project.attach(server, project.volume(name))
    events = []
    project.hypervisor(lambda event, *_ids, **_details: events.append(event))
    stowage.converging.server_volume(server="s", attachments=["a", "b"], state="absent", stop_server=True)
    assert events == ["power_off", "detach", "detach"]


def test_shelved_server_keeps_its_volume_and_a_detach_never_deletes_it(stowage, project):
    server, volume = project.server("s"), project.volume("v")
    stowage.server_volume(server="s", volume="v", delete_on_termination=True)
    shelve(project, server)
    assert not stowage.server_volume(server="s", volume="v")["changed"]
    stowage.refusing("in_use").volume(name="v", state="absent")

    project.cap(nova="2.79")
    assert "unshelve" in stowage.refusing("unsupported").server_volume(server="s", volume="v", state="absent")["msg"]
    project.heal()
    require(project, Feature.CHANGE_DELETE_FLAG)
    stowage.converging.server_volume(server="s", volume="v", state="absent")
    assert project.show_volume(volume)["status"] == "available"
    stowage.converging.server_volume(server="s", volume="v")


def boot_from(project, name, root, **body):
    disk = {"uuid": root, "source_type": "volume", "destination_type": "volume", "boot_index": 0}
    return project.server(
        name, **{"imageRef": ""} | body, block_device_mapping_v2=[disk | {"delete_on_termination": True}]
    )


def test_a_root_volume_is_refused_before_anything_changes(stowage, project):
    root, other = (project.volume(name, imageRef=project.sandbox.image_id) for name in ("root", "bootable data"))
    server = boot_from(project, "s", root)
    project.attach(server, other)
    detach = {"server": "s", "state": "absent", "stop_server": True}
    for client in (stowage, stowage.check):
        assert "root disk" in client.refusing("refused").server_volume(**detach, attachments=[other, root])["msg"]
    stowage.server_volume(**detach, volume=other)
    shelve(project, server)
    stowage.refusing("refused").server_volume(server="s", volume=root, state="absent")


def test_a_root_volume_is_known_although_its_server_names_an_image(stowage, project):
    root = project.volume("root", imageRef=project.sandbox.image_id)
    boot_from(project, "s", root, imageRef=project.sandbox.image_id)
    stowage.refusing("refused").server_volume(server="s", volume=root, state="absent", stop_server=True)


def test_no_server_is_stopped_if_another_in_the_list_cannot_be(stowage, project):
    servers = project.servers("running", "paused")
    entries = [{"server": server, "volume": project.volume(server[:8])} for server in servers]
    for entry in entries:
        project.attach(entry["server"], entry["volume"])
    project.server_action(servers[1], {"pause": None}, until="PAUSED")
    result = stowage.refusing("needs_a_person").server_volume(attachments=entries, state="absent", stop_server=True)
    assert "unpause" in result["msg"]


@pytest.mark.parametrize("is_shared", [False, True])
def test_a_detach_names_the_record_that_a_failed_migration_left(stowage, project, is_shared):
    server, volume = project.server("s"), project.volume("v", volume_type="multiattach" if is_shared else "fast")
    project.attach(server, volume)
    if is_shared:
        project.attach(project.server("other"), volume)
    body = {"attachment": {"volume_uuid": volume, "instance_uuid": server}}
    leftover = project.api.post("volume", "/attachments", json=body, version="3.27")["attachment"]["id"]
    project.set_status(volume, "in-use")
    detach = {"server": server, "volume": "v", "state": "absent"}

    result = stowage.failing("records_disagree").server_volume(**detach)
    assert result["changed"]
    assert f"attachment delete {leftover}" in result["msg"]
    project.set_status(volume, "in-use")  # as Cinder shows it for a moment at the end of the detach
    assert leftover in stowage.refusing("records_disagree").server_volume(**detach, stop_server=True)["msg"]
    project.delete_server(server)
    stowage.converging.server_volume(**detach)
    assert server not in {record["instance"] for record in records(project)}


def test_a_protected_volume_never_dies_with_its_server(stowage, project):
    project.server("s")
    stowage.volume(name="v", size=1, is_protected=True)
    stowage.refusing("protected").server_volume(server="s", volume="v", delete_on_termination=True)
    stowage.server_volume(server="s", volume="v")
    stowage.refusing("protected").server_volume(server="s", volume="v", delete_on_termination=True)


def test_a_dead_claim_is_attached_by_name_and_stops_being_one(stowage, project):
    server, volume = project.server("s"), project.volume("v", metadata={"stowage:claim": "t"})
    project.age(volume, days=1)
    stowage.converging.server_volume(server="s", volume="v", timeout=30)
    assert (held_by(project, volume), project.show_volume(volume)["metadata"]) == ({server}, {})
