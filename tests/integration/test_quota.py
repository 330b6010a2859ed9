"""The quota, as a module shows it and as a list checks it before its first write."""

import pytest


def test_limits_use_and_room(stowage, project):
    project.quota(volumes=5, gigabytes=2, gigabytes_fast=10, backups=-1)
    project.volume("v", size=2, volume_type="fast")
    found = stowage.volume_quota_info()
    assert found["quota"]["volumes"] == {"limit": 5, "used": 1, "room": 4}
    assert found["quota"]["gigabytes"] == {"limit": 2, "used": 2, "room": 0}
    assert found["quota"]["backups"] == {"limit": None, "used": 0, "room": None}
    assert found["volume_types"]["fast"]["gigabytes"] == {"limit": 10, "used": 2, "room": 8}
    project.inject(method="GET", path="os-quota-sets", status=403)
    stowage.refusing("forbidden").volume_quota_info()


@pytest.mark.parametrize(
    ("quota", "last", "told"),
    [
        ({"volumes": 2}, {}, "needs 2 more volumes, and the quota has room for 1 (1 of 2 are used)"),
        ({"gigabytes": 4}, {"name": "old", "size": 4}, "needs 4 more GiB, and the quota has room for 3"),
        ({"volumes_fast": 0}, {"volume_type": "fast"}, 'needs 1 more volumes of type "fast"'),
        ({"gigabytes_fast": 0}, {"name": "old", "volume_type": "fast", "retype": "migrate"}, 'GiB of type "fast"'),
        ({"per_volume_gigabytes": 2}, {"size": 3}, 'volume "last": the quota allows no volume above 2 GiB'),
    ],
)
def test_a_list_that_does_not_fit_is_refused_whole_also_in_check_mode(stowage, project, quota, last, told):
    project.volume("old")
    project.quota(**quota)
    refusing = stowage.refusing("quota_exceeded")
    for client in (refusing, refusing.check):
        assert told in client.volume(size=1, volumes=["first", {"name": "last"} | last])["msg"]


def test_the_default_type_has_a_quota_too(stowage, project):
    default = project.show_volume(project.volume("old"))["volume_type"]
    project.quota(**{f"volumes_{default}": 2})
    assert default in stowage.refusing("quota_exceeded").volume(size=1, volumes=["a", "b"])["msg"]


def test_a_list_that_just_fits_is_made_and_a_rerun_does_not_read_the_quota(stowage, project):
    project.quota(volumes=2, gigabytes=4, per_volume_gigabytes=2)
    stowage.volume(size=2, volumes=["a", "b"])
    project.calls.clear()
    assert not stowage.volume(size=2, volumes=["a", "b"])["changed"]
    assert not any("quota" in call.path for call in project.calls)


def test_what_a_rival_has_just_made_of_the_same_list_is_not_counted_twice(stowage, project):
    project.quota(volumes=2)
    project.inject(method="GET", path="os-quota-sets", times=1, before=lambda: project.volume("a"))
    stowage.volume(size=1, volumes=["a", "b"])
    assert sorted(volume["name"] for volume in project.volumes()) == ["a", "b"]


@pytest.mark.parametrize("noun", ["snapshot", "backup"])
def test_copies_are_counted(stowage, project, noun):
    project.volume("a"), project.volume("b")
    project.quota(**{f"{noun}s": 1})
    refused = getattr(stowage.refusing("quota_exceeded"), f"volume_{noun}")(volumes=["a", "b"], series="nightly")
    assert f"needs 2 more {noun}s" in refused["msg"]


def test_a_boot_makes_no_volume_unless_all_fit(stowage, project):
    project.quota(volumes=1)
    volumes = [{"name": name, "size": 1} for name in "ab"]
    stowage.refusing("quota_exceeded").server_boot(name="s", flavor="tiny", image="cirros", nics=[], volumes=volumes)
