"""Catalogs with several regions, or without a service that the collection can use."""

import json

import pytest

from tools.ansible_run import run_ad_hoc


def edit_catalog(project, kind, edit):
    def apply(document):
        for service in document["token"]["catalog"]:
            if service["type"] == kind:
                edit(service)

    project.inject(method="POST", path="/auth/tokens", edit_reply=apply)


def add_region(project, kind="block-storage", path="/two", **fields):
    """It comes first in the catalog. Its URLs lead to the project's own front, which knows no such path."""

    def edit(service):
        two = {"region": "Two", "region_id": "Two", **fields}
        service["endpoints"][:0] = [each | two | {"url": each["url"] + path} for each in service["endpoints"]]

    edit_catalog(project, kind, edit)


def without_region(project):
    return {key: value for key, value in project.cloud.items() if key != "region_name"}


def test_several_regions_need_a_choice(stowage, project):
    add_region(project)
    message = stowage.refusing("bad_config").volume(cloud=without_region(project), name="v", size=1)["msg"]
    assert "Cinder in several regions" in message
    assert "`region_name` to one of RegionOne, Two" in message
    assert stowage.volume_info(cloud=without_region(project), region_name="RegionOne")["volumes"] == []
    assert "(RegionOne, Two)" in stowage.refusing("bad_config").volume_info(region_name="Three")["msg"]


@pytest.mark.parametrize("second", [{"path": ""}, {"kind": "compute"}, {"interface": "admin"}])
def test_regions_that_leave_no_choice_need_none(stowage, project, second):
    add_region(project, **second)
    assert stowage.volume_info(cloud=without_region(project))["volumes"] == []


def test_an_endpoint_override_needs_no_region(stowage, project):
    add_region(project)
    url = project.cloud["auth"]["auth_url"].replace("identity", "volume")
    assert not stowage.volume_info(cloud=without_region(project) | {"block_storage_endpoint_override": url})["volumes"]


def test_a_list_of_regions_in_the_file_is_no_choice(project, tmp_path):
    path = tmp_path / "clouds.yaml"
    path.write_text(json.dumps({"clouds": {"sandbox": without_region(project) | {"regions": ["RegionOne", "Two"]}}}))
    env = {"OS_CLIENT_CONFIG_FILE": str(path)}
    add_region(project)
    assert "several regions" in run_ad_hoc(project, "stowage.openstack.volume_info", "", env=env, ok=False).output
    run_ad_hoc(project, "stowage.openstack.volume_info", "region_name=RegionOne", env=env)


@pytest.mark.parametrize(("kind", "is_versioned"), [("volumev2", True), ("volume", True), ("block-storage", False)])
def test_a_cloud_with_only_cinder_v2(stowage, project, kind, is_versioned):
    root = project.cloud["auth"]["auth_url"].replace("identity/v3", "volume")

    def edit(service):
        service["type"] = kind
        for endpoint in service["endpoints"]:
            endpoint["url"] = f"{root}/v2/{project.id}" if is_versioned else root

    edit_catalog(project, "block-storage", edit)
    v2 = {"id": "v2.0", "status": "CURRENT", "version": "", "min_version": ""}
    versions = {"versions": [v2 | {"links": [{"rel": "self", "href": f"{root}/v2/"}]}]}
    project.inject(path=r"^/volume(/v2)?/?$", status=300, body=versions)
    assert "only Cinder's API v2" in stowage.refusing("unsupported").volume_info(timeout=10)["msg"]
