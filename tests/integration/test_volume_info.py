import pytest


def names(result):
    return sorted(volume["name"] for volume in result["volumes"])


@pytest.mark.parametrize("ignored", [(), ("name", "status", "metadata")], ids=["filters work", "filters are ignored"])
def test_filters(stowage, project, ignored):
    server = project.server("s")
    a = project.volume("a", metadata={"team": "db"}, volume_type="fast")
    project.volume("ab", metadata={"team": "wéb"})
    project.attach(server, project.volume("c"))
    project.inject(drop_query=ignored, page_size=2, path="/volumes/detail")
    cases = [
        ({}, ["a", "ab", "c"]),
        ({"name": "a"}, ["a"]),
        ({"name": a}, ["a"]),
        ({"name": "A"}, []),
        ({"volumes": ["c", a, "missing"]}, ["a", "c"]),
        ({"status": "in-use"}, ["c"]),
        ({"metadata": {"team": "db"}}, ["a"]),
        ({"metadata": {"team": "wéb"}}, ["ab"]),
        ({"metadata": {"team": None}}, ["a", "ab"]),
        ({"server": "s"}, ["c"]),
        ({"volume_type": "fast", "details": False}, ["a"]),
    ]
    assert [(wish, names(stowage.volume_info(**wish))) for wish, _expected in cases] == cases


def test_a_shelved_server_still_holds_its_volume(stowage, project):
    server = project.server("s")
    project.attach(server, project.volume("v"))
    project.server_action(server, {"shelve": None}, until="SHELVED_OFFLOADED")
    result = stowage.volume_info(server="s")
    assert [(volume["attachments"], volume["holders"]) for volume in result["volumes"]] == [([], [server])]
    assert result["server"]["status"] == "SHELVED_OFFLOADED"


def test_all_projects_is_for_operators(stowage, project, sandbox):
    name = f"only-in-{project.id}"
    project.volume(name)
    with sandbox.project(admin=True) as operator:
        assert names(stowage.volume_info(cloud=operator.cloud, name=name)) == []
        assert names(stowage.volume_info(cloud=operator.cloud, name=name, all_projects=True)) == [name]


def test_unknown_references_are_errors(stowage):
    stowage.refusing("not_found").volume_info(server="nobody")
    stowage.refusing("not_found").volume_info(volume_type="gold")
