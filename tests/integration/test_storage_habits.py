"""Volumes on storage and databases that don't do quite what they are asked."""

import pytest

from ansible_collections.stowage.openstack.plugins.module_utils._cloud.microversions import Feature
from tests.integration.releases import require
from tests.integration.states import call, copies

ROCKET = "\N{ROCKET}"


@pytest.mark.parametrize("waits", [True, False])
def test_size_that_the_storage_rounds_up(stowage, project, waits):
    project.knobs(round_size_to=8, create_s=2)
    if not waits:
        project.knobs(create_s=10)
        stowage.volume(name="v", size=10, wait=False)
    stowage.volume(name="v", size=10)
    for size in (10, 12, 16):
        result = stowage.volume(name="v", size=size)
        assert (result["changed"], result["volume"]["size"]) == (False, 16)
    stowage.refusing("cannot_shrink").volume(name="v", size=9)
    stowage.converging.volume(name="v", size=20)
    stowage.refusing("cannot_shrink").volume(name="v", size=10)


def test_a_multiple_of_eight_is_no_proof_of_rounding(stowage, project):
    stowage.volume(name="v", size=16)
    stowage.refusing("cannot_shrink").volume(name="v", size=10)


@pytest.mark.parametrize("key", ["env", "a.env"])
@pytest.mark.parametrize("has_both", [True, False])
def test_key_that_changes_its_case(stowage, project, key, has_both):
    project.volume("v", metadata={key.upper(): "old", "other": "1"} | ({key: "prod"} if has_both else {}))
    result = stowage.converging.volume(name="v", metadata={key.upper(): None, key: "prod"})
    assert result["volume"]["metadata"] == {key: "prod", "other": "1"}


def test_removing_a_key_never_takes_its_twin(stowage, project):
    project.volume("v", metadata={"owner": "a", "Owner": "b"})
    assert '"Owner"' in stowage.refusing("cannot_change").volume(name="v", metadata={"owner": None})["msg"]
    result = stowage.converging.volume(name="v", metadata={"owner": None, "Owner": "b"})
    assert result["volume"]["metadata"] == {"Owner": "b"}
    stowage.refusing("invalid_option").volume(name="v", metadata={"Stowage:Protected": None})


@pytest.mark.parametrize("noun", ["snapshot", "backup"])
def test_key_of_a_copy_that_changes_its_case(stowage, project, noun):
    project.volume("v")
    wish = {"volume": "v", "name": "c"}
    call(stowage, noun, **wish, metadata={"env": "a"})
    call(stowage.refusing("cannot_change"), noun, **wish, metadata={"Env": "b"})
    metadata = call(stowage.converging, noun, **wish, metadata={"env": None, "Env": "b"})[noun]["metadata"]
    assert {key: value for key, value in metadata.items() if not key.startswith("stowage:")} == {"Env": "b"}


@pytest.mark.parametrize("text", [{"name": ROCKET}, {"description": ROCKET}, {"metadata": {"a": ROCKET}}], ids=str)
def test_emoji_is_refused_where_it_would_leave_something_stuck(stowage, project, text):
    project.volume("v")
    assert (
        "U+1F680 ROCKET"
        in stowage.refusing("invalid_option").volume_backup(**{"volume": "v", "name": "b"} | text)["msg"]
    )
    stowage.refusing("invalid_option").server_boot(**{"name": "s", "flavor": "tiny", "image": "cirros"} | text)
    assert copies(project, "backup") == []


def test_protection_and_delete_on_termination_exclude_each_other(stowage, project):
    server, volume = project.server("s"), project.volume("v")
    project.attach(server, volume, delete_on_termination=True)
    assert server in stowage.refusing("cannot_change").volume(name="v", is_protected=True)["msg"]
    require(project, Feature.CHANGE_DELETE_FLAG)
    stowage.server_volume(server="s", volume="v", delete_on_termination=False)
    stowage.converging.volume(name="v", is_protected=True)
