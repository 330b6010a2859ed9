"""The module `server_volume` on a cloud that behaves."""

import pytest

from tests.integration.states import held_by, shelve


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

    stowage.converging.server_volume(server="s", volume="v", delete_on_termination=False)
    assert not project.api.get("compute", path, version="2.79")["volumeAttachment"]["delete_on_termination"]
    stowage.refusing("cannot_change").server_volume(server="s", volume="v", tag="other")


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
        ("invalid_option", {"server": "other", "volume": " "}, "`volume` is missing"),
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
    stowage.converging.server_volume(server="s", volume="v", state="absent")
    assert project.show_volume(volume)["status"] == "available"
    stowage.converging.server_volume(server="s", volume="v")
