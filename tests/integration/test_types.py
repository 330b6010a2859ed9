"""The modules for volume types and services. Types belong to the whole cloud, so each test's are private."""

import pytest

from tests.integration.client import Client, at_once

LUKS = {"encryption_provider": "luks", "encryption_control_location": "front-end", "encryption_key_size": "256"}


@pytest.fixture
def project(sandbox):
    with sandbox.project(admin=True) as operators:
        yield operators


@pytest.fixture
def private(stowage, project):
    return stowage.volume_type(name=project.name, is_public=False)["volume_type"]["name"]


def test_life_of_a_type(stowage, project):
    name, specs = project.name, {"a:b": 1, "c.d": "<is> True", "e": "x"}
    stowage.converging.volume_type(name=name, is_public="no", description="d", extra_specs=specs)
    result = stowage.converging.volume_type(name=name, description="", extra_specs={"a:b": 2, "c.d": None})
    wanted = {"name": name, "description": "", "is_public": False, "extra_specs": {"a:b": "2", "e": "x"}}
    assert wanted.items() <= result["volume_type"].items()
    assert result["diff"]["before"]["extra_specs"]["c.d"] == "<is> True"
    assert not stowage.volume_type(name=result["volume_type"]["id"])["changed"]
    stowage.converging.volume_type(name=name, state="absent")


def test_a_type_in_use_is_neither_deleted_nor_changed(stowage, project, private):
    project.volume("v", volume_type=private)
    for client in (stowage.refusing("in_use"), stowage.refusing("in_use").check):
        client.volume_type(name=private, state="absent")
        client.volume_type(name=private, extra_specs={"a": "b"})
        client.volume_type_encryption(volume_type=private, **LUKS)
    stowage.converging.volume_type(name=private, description="in use")


def test_rivals_and_lost_replies_give_one_type(stowage, project):
    names = [f"{project.name}-{number}" for number in range(3)]
    project.inject(method="POST", path="/types$", times=2, lose_reply="reset")
    results = at_once(*[lambda: stowage.volume_type(volume_types=names, is_public=False)] * 3)
    assert len({tuple(each["id"] for each in result["volume_types"]) for result in results}) == 1
    project.inject(method="DELETE", path="/types/", times=2, lose_reply="504")
    at_once(*[lambda: stowage.volume_type(volume_types=names, state="absent")] * 2)
    left = project.api.get("volume", "/types?is_public=false")["volume_types"]
    assert not {each["name"] for each in left} & set(names)


def test_access_to_a_type(sandbox, stowage, project, private):
    with sandbox.project() as member:
        stowage.converging.volume_type_access(name=private, project=member.name, project_domain="Default")
        assert member.id in stowage.volume_type_info(name=private)["access_project_ids"]
        seen = Client(member).volume_type_info(name=private)
        assert (seen["volume_type"]["is_public"], seen["encryption"]) == (False, None)
        project.inject(method="POST", path="/action$", times=1, lose_reply="reset")
        stowage.converging.volume_type_access(name=private, accesses=[member.id], state="absent")
        Client(member).refusing("not_found").volume_type_info(name=private)
    stowage.refusing("not_found").volume_type_access(name=private, project="nobody")
    stowage.refusing("cannot_change").volume_type_access(name="fast", project=project.id)


def test_encryption_of_a_type(stowage, project, private):
    stowage.refusing("invalid_option").volume_type_encryption(volume_type=private, encryption_cipher="aes")
    project.inject(method="POST", path="/encryption$", times=1, lose_reply="reset")
    stowage.converging.volume_type_encryption(volume_type=private, **LUKS)
    changed = stowage.converging.volume_type_encryption(volume_type=private, encryption_cipher="aes")["encryption"]
    assert (changed["provider"], changed["cipher"], changed["key_size"]) == ("luks", "aes", 256)
    assert stowage.volume_type_info(names=[private])["volume_types"][0]["encryption"] == changed
    stowage.converging.volume_type_encryption(volume_type=private, state="absent")


def test_services(stowage):
    services = stowage.volume_service_info(binary="cinder-volume")["volume_services"]
    assert {each["host"]: each["availability_zone"] for each in services}["sandbox@remote"] == "remote"
    assert {each["binary"] for each in services} == {"cinder-volume"}
