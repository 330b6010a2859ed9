"""The module `volume` on a cloud that behaves."""

import openstack
import pytest

from tests.integration.releases import require_visible_multiattach


def test_life_of_a_volume(stowage, project):
    made = stowage.converging.volume(name="v", size=1, volume_type="fast", description="d", metadata={"a": "1"})
    assert (made["volume"]["status"], made["volume"]["metadata"]) == ("available", {"a": "1"})
    assert made["diff"]["before"] == {}

    grown = stowage.converging.volume(name="v", size=2)
    assert (grown["diff"]["before"]["size"], grown["diff"]["after"]["size"]) == (1, 2)
    (found,) = project.volumes()
    assert (found["size"], found["description"], found["volume_type"]) == (2, "d", "fast")

    assert "volume" not in stowage.converging.volume(name="v", state="absent")
    assert project.volumes() == []


def test_volume_is_shaped_as_the_sdk_shapes_it(stowage, project):
    volume = stowage.volume(name="v", image="cirros")["volume"]
    with openstack.connect(**project.cloud) as connection:
        assert volume == connection.block_storage.get_volume(volume["id"]).to_dict(computed=False)


def test_list_keeps_its_order_and_merges_defaults(stowage):
    result = stowage.converging.volume(
        size=1,
        volume_type="fast",
        metadata={"team": "db", "tier": "1"},
        volumes=[{"name": "c", "size": 3, "metadata": {"tier": "2"}}, "a", {"name": "b", "volume_type": "multiattach"}],
    )
    assert [(v["name"], v["size"], v["volume_type"], v["metadata"]["tier"]) for v in result["volumes"]] == [
        ("c", 3, "fast", "2"),
        ("a", 1, "fast", "1"),
        ("b", 1, "multiattach", "1"),
    ]
    assert "volume" not in result
    assert [diff["after_header"] for diff in result["diff"]] == ["c", "a", "b"]


def test_check_mode_predicts_the_diff(stowage, project):
    require_visible_multiattach(project)
    project.volume("v", metadata={"old": "x"})
    wish = {"name": "v", "size": 2, "description": "d", "is_bootable": True, "is_readonly": True, "is_protected": True}
    wish |= {"metadata": {"old": None, "new": "y"}, "volume_type": "multiattach", "retype": "in_place"}
    assert stowage.check.volume(**wish)["diff"] == stowage.converging.volume(**wish)["diff"]


def test_sources_give_the_size(stowage, project):
    source = project.volume("source", size=3)
    snapshot = project.api.post("volume", "/snapshots", json={"snapshot": {"volume_id": source, "name": "s"}})
    entries = [
        {"name": "i", "image": "cirros"},
        {"name": "s", "snapshot": "s"},
        {"name": "c", "source_volume": "source"},
    ]
    image, restored, clone = stowage.converging.volume(volumes=entries)["volumes"]
    assert (image["size"], image["is_bootable"]) == (1, True)
    assert (restored["size"], restored["snapshot_id"]) == (3, snapshot["snapshot"]["id"])
    assert (clone["size"], clone["source_volume_id"]) == (3, source)
    stowage.refusing("cannot_shrink").volume(name="small", size=1, source_volume="source")


def test_options_left_out_and_sources_leave_a_volume_alone(stowage):
    stowage.volume(name="v", image="cirros", description="d", metadata={"a": "1"})
    assert not stowage.volume(name="v", size=1, snapshot="gone long ago", description=None)["changed"]


@pytest.mark.parametrize("key", ["plain", "a b", "csi.storage.k8s.io/pv", "report.json"])
def test_null_removes_a_metadata_key(stowage, project, key):
    volume = project.volume("v", metadata={key: "x", "other": "y"})
    stowage.converging.volume(name="v", metadata={key: None, "never there": None})
    assert project.show_volume(volume)["metadata"] == {"other": "y"}


def test_wishes_as_people_type_them_converge(stowage, project):
    (fast,) = [each["id"] for each in project.api.get("volume", "/types")["volume_types"] if each["name"] == "fast"]
    metadata = {"number": 5, "flag": True, "empty": "", "spaced": " x "}
    result = stowage.converging.volume(
        name=" v ", size=" 10", description=" d\n", volume_type=fast, bootable="yes", metadata=metadata, image=None
    )
    assert result["volume"]["metadata"] == {"number": "5", "flag": "True", "empty": "", "spaced": " x "}
    assert (result["volume"]["name"], result["volume"]["size"], result["volume"]["is_bootable"]) == ("v", 10, True)


def test_odd_names_stay_text(stowage, project):
    names = [
        "a&name=b",
        "100%",
        "a b+c",
        "db.*",
        "DB",
        "db",
        "../x?y#z",
        "größe-卷",
        "{{ 1 }}",
        "'q' \"r\"",
        "1",
        "x" * 255,
    ]
    assert [volume["name"] for volume in stowage.volume(size=1, volumes=names)["volumes"]] == names
    for few in (names[:4], names[4:8], names[8:]):  # few enough to be asked for by name
        assert not stowage.volume(size=1, volumes=few)["changed"]
    assert sorted(volume["name"] for volume in project.volumes()) == sorted(names)


def test_grow_while_attached(stowage, project):
    server, volume = project.server("s"), project.volume("v")
    project.attach(server, volume)
    told = []
    project.hypervisor(lambda event, *_ids, **details: told.append((event, details.get("size"))))
    result = stowage.converging.volume(name="v", size=2)
    assert (result["volume"]["size"], result["volume"]["status"], result["warnings"]) == (2, "in-use", [])
    assert told == [("extend", 2)]
    stowage.refusing("in_use").volume(name="v", is_readonly=True)
    stowage.refusing("in_use").volume(name="v", state="absent")


def test_retype_needs_permission(stowage, project):
    project.volume("v", volume_type="fast")
    assert "`retype`" in stowage.refusing("retype_refused").volume(name="v", volume_type="slow")["msg"]
    assert stowage.converging.volume(name="v", volume_type="slow", retype="in_place")["volume"]["volume_type"] == "slow"


def test_protection_blocks_deletion_until_lifted(stowage, project):
    stowage.converging.volume(name="v", size=1, is_protected=True)
    stowage.refusing("protected").volume(name="v", state="absent")
    stowage.refusing("protected").volume(name="v", state="absent", is_protected=False)
    stowage.converging.volume(name="v", is_protected=False)
    stowage.volume(name="v", state="absent")
    assert project.volumes() == []


def test_snapshots_go_only_with_cascade(stowage, project):
    project.api.post("volume", "/snapshots", json={"snapshot": {"volume_id": project.volume("v")}})
    stowage.refusing("has_snapshots").volume(name="v", state="absent")
    stowage.converging.volume(name="v", state="absent", cascade=True)
    assert project.api.get("volume", "/snapshots")["snapshots"] == []


def test_wait_false_skips_only_the_last_wait(stowage, project):
    project.knobs(create_s=8)
    volume = stowage.volume(name="quick", size=1, wait=False)["volume"]
    assert (volume["status"], volume["metadata"]) == ("creating", {})
    assert stowage.volume(name="flagged", size=1, bootable=True, wait=False)["volume"]["is_bootable"]


def test_bad_input_is_refused_before_any_write(stowage, project):
    project.volume("big", size=5)
    twins = [project.volume("twin"), project.volume("twin")]
    cases = [
        ("not_found", {"volume_type": "gold"}, "choose from __DEFAULT__"),
        ("not_found", {"image": "plan9"}, 'no image "plan9"'),
        ("not_found", {"availability_zone": "mars"}, "choose from nova"),
        ("invalid_option", {"size": 0}, "`size` is 0"),
        ("not_found", {"size": None}, "give a `size`"),
        ("invalid_option", {"name": "good"}, "twice"),
        ("cannot_change", {"name": "big", "size": 5, "availability_zone": "mars"}, "can't change"),
        ("cannot_shrink", {"name": "big"}, "has 5 GiB"),
        ("ambiguous_name", {"name": "twin"}, ", ".join(sorted(twins))),
    ]
    for code, wish, words in cases:
        entries = [{"name": "good", "size": 1}, {"name": "new", "size": 1} | wish]
        assert words in stowage.refusing(code).volume(volumes=entries)["msg"]


def test_multiattach_that_the_type_lacks_is_refused_before_any_write(stowage, project):
    require_visible_multiattach(project)
    entries = [{"name": "good", "size": 1}, {"name": "new", "size": 1, "is_multiattach": True}]
    assert "`volume_type`" in stowage.refusing("cannot_change").volume(volumes=entries)["msg"]


def test_one_volume_named_in_two_ways_is_a_repeat(stowage, project):
    result = stowage.refusing("invalid_option").volume(size=2, volumes=["v", project.volume("v")])
    assert [outcome["outcome"] for outcome in result["outcomes"]] == ["not_tried", "failed"]


def test_one_failure_does_not_stop_the_others(stowage, project):
    project.quota(volumes=2)
    project.inject(method="GET", path="os-quota-sets", status=403)  # which blocks nothing
    result = stowage.failing("quota_exceeded").volume(size=1, volumes=["a", "b", "c"], concurrency=1)
    assert result["changed"]
    assert [outcome["outcome"] for outcome in result["outcomes"]] == ["changed", "changed", "failed"]
    assert [volume and volume["name"] for volume in result["volumes"]] == ["a", "b", None]


def test_an_empty_list_does_not_even_log_in(stowage, project):
    assert stowage.volume(volumes=[])["volumes"] == []
    assert project.calls == []
