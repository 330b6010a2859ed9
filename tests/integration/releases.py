"""Skipping a test on a sandbox whose release lacks what the test is about."""

from ansible_collections.stowage.openstack.plugins.module_utils._cloud.microversions import Service, describe_range
from tools.sandbox import Unsupported


def has(project, feature):
    """Whether the release has one of the collection's `Feature`s, whatever cap the project has."""
    service, path = ("compute", "/flavors") if feature.service is Service.NOVA else ("volume", "/types")
    return project.api.get(service, path, version=str(feature.lowest), check=False).status_code != 406


def require(project, feature):
    if not has(project, feature):
        raise Unsupported(f"{feature.description} needs {feature.service} API {describe_range(feature)}")


def require_visible_multiattach(project):
    if not any(each.get("extra_specs") for each in project.api.get("volume", "/types")["volume_types"]):
        raise Unsupported("before Xena, a member can't see which volume types are multiattach")


def is_train(project):
    return project.sandbox.profile.name == "train"


def skip_on_train(project, lack):
    """For what no API tells."""
    if is_train(project):
        raise Unsupported(f"on Train, {lack}")
