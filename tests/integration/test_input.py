"""Input that used to end green with the wrong thing done, or with nothing done."""

import pytest

from tests.integration.releases import is_train
from tests.integration.states import names, take
from tools.ansible_run import AS_MODULE, play, run_playbook

GONE = "6f1c2d3e-8a4b-4c5d-9e6f-0a1b2c3d4e5f"


@pytest.mark.parametrize("wish", [{"name": GONE}, {"id": GONE}, {"id": GONE, "name": "v"}], ids=str)
def test_an_id_never_creates(stowage, project, wish):
    for client in (stowage, stowage.check):
        client.refusing("not_found").volume(**wish, size=5)
    assert not stowage.volume(**wish, state="absent")["changed"]


def test_an_id_never_names_a_new_copy_or_server(stowage, project):
    project.volume("v")
    stowage.refusing("not_found").volume_snapshot(volume="v", name=GONE)
    stowage.refusing("not_found").server_boot(name=GONE, flavor="tiny", image="cirros", nics=[])


def test_id_with_a_name_renames_unless_the_name_is_taken(stowage, project):
    volume = project.volume("")
    project.volume("taken")
    result = stowage.converging.volume(id=volume.upper(), name="data", size="2G")
    assert (result["volume"]["id"], result["diff"]["before"]["name"], result["diff"]["after"]["name"]) == (
        volume,
        "",
        "data",
    )
    stowage.refusing("ambiguous_name").volume(id=volume, name="taken")
    stowage.refusing("invalid_option").volume(volumes=[{"id": volume, "name": "new"}, {"name": "new", "size": 1}])
    stowage.refusing("invalid_option").volume(id=volume, name="taken", state="absent")
    assert sorted(names(project.volumes())) == ["data", "taken"]


@pytest.mark.parametrize("module", ["volume", "volume_snapshot", "volume_backup"])
def test_blank_description_empties_it_and_null_leaves_it(stowage, project, module):
    project.volume("v")
    wish = {"name": "v"} if module == "volume" else {"name": "c", "volume": "v"}
    getattr(stowage, module)(**wish, description="old")
    assert not getattr(stowage, module)(**wish, description=None)["changed"]
    assert not getattr(stowage.converging, module)(**wish, description="")[module]["description"]


@pytest.mark.parametrize("noun", ["snapshot", "backup"])
def test_source_on_a_volume_that_exists(stowage, project, noun):
    take(project, noun, project.volume("db"), name="last night")
    project.volume("other")
    source = {noun: "last night"}
    assert "restore" in stowage.refusing("cannot_change").volume(name="db", **source)["msg"]
    warnings = stowage.volume(name="other", **source)["warnings"]
    is_unknowable = noun == "backup" and is_train(project)  # a restore leaves no record there
    assert ["wasn't made from" in warning for warning in warnings] == ([] if is_unknowable else [True])
    stowage.volume(name="new", **source)
    assert stowage.volume(name="new", **source)["warnings"] == []


def test_detach_of_a_mistyped_volume_names_what_the_server_holds(stowage, project):
    project.attach(project.server("s"), project.volume("data"))
    assert 'holds "data"' in stowage.server_volume(server="s", volume="dtaa", state="absent")["warnings"][0]


@pytest.mark.parametrize("environment", [{}, AS_MODULE], ids=["in the controller", "as a module"])
def test_check_mode_previews_what_follows_a_detach_or_a_deletion(project, environment):
    old, _new = project.servers("old", "new")
    moved, doomed, held = (project.volume(name) for name in ("moved", "doomed", "held"))
    for volume in (moved, doomed, held):
        project.attach(old, volume)
    take(project, "snapshot", doomed, name="s", force=True)
    steps = [
        {"server_volume": {"server": "old", "attachments": ["moved", "doomed"], "state": "absent"}},
        {"server_volume": {"server": "new", "volume": "moved"}},
        {"volume_snapshot": {"name": "s", "state": "absent"}},
        {"volume": {"name": "doomed", "state": "absent"}},
        {"volume": {"name": "doomed", "size": 1}},
        {"volume": {"name": "held", "state": "absent"}},
    ]
    playbook = play(*steps, environment=environment, collections=["stowage.openstack"])
    checked = run_playbook(project, playbook, check=True, ok=False)
    assert (len(checked.changed), project.writes) == (5, [])
    assert [task["result"]["failures"][0]["code"] for task in checked.failed] == ["in_use"]
    assert "_stowage" not in str(checked.tasks)
