"""Finding an image by its name, wherever Glance lists it."""

import uuid

import pytest


def upload(api, name, **fields):
    body = {"name": name, "disk_format": "raw", "container_format": "bare", **fields}
    image = api.post("image", "/images", json=body)["id"]
    api.put("image", f"/images/{image}/file", data=bytes(1024), headers={"Content-Type": "application/octet-stream"})
    return image


def offer_to(project, stranger, name, visibility, **fields):
    image = upload(stranger.api, name, visibility=visibility, **fields)
    if visibility == "shared":
        stranger.api.post("image", f"/images/{image}/members", json={"member": project.id})
    return image


def image_of_new_volume(stowage, project, name):
    volume = stowage.volume(name=uuid.uuid4().hex, size=1, image=name)["volume"]["id"]
    return project.show_volume(volume)["volume_image_metadata"]["image_id"]


@pytest.fixture
def stranger(sandbox):
    with sandbox.project() as other:
        yield other


@pytest.mark.parametrize("is_hidden", [False, True])
@pytest.mark.parametrize("visibility", ["own", "shared", "community"])
def test_every_usable_image_is_found_by_name(stowage, project, stranger, visibility, is_hidden):
    name = f"debian:13, {project.id}"
    if visibility == "own":
        image = upload(project.api, name, os_hidden=is_hidden)
    else:
        image = offer_to(project, stranger, name, visibility, os_hidden=is_hidden)
    assert image_of_new_volume(stowage, project, name) == image


def test_namesakes_elsewhere_cost_nothing_and_displace_nothing(stowage, project, stranger):
    name = f"base-{project.id}"
    hidden, listed = upload(project.api, name, os_hidden=True), upload(project.api, name)
    for visibility in ("shared", "community"):
        offer_to(project, stranger, name, visibility)
    assert image_of_new_volume(stowage, project, name) == listed
    assert len([call for call in project.calls if "/v2/images" in call.path]) == 1
    project.api.delete("image", f"/images/{listed}")
    assert image_of_new_volume(stowage, project, name) == hidden


def test_a_private_image_of_another_project_is_not_found(stowage, project, stranger):
    offer_to(project, stranger, project.id, "private")
    stowage.refusing("not_found").volume(name="v", size=1, image=project.id)
