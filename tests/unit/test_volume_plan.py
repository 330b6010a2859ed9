import pytest
from hypothesis import given
from hypothesis import strategies as st

from ansible_collections.stowage.openstack.plugins.module_utils._cloud.records import Image, VolumeType
from ansible_collections.stowage.openstack.plugins.module_utils._operations.lookup import Named, resolve
from ansible_collections.stowage.openstack.plugins.module_utils._operations.volume.plan import plan_volume
from ansible_collections.stowage.openstack.plugins.module_utils._operations.volume.steps import VolumeObservation
from ansible_collections.stowage.openstack.plugins.module_utils._operations.volume.wish import Source, VolumeWish
from tests.unit.things import copy, failure_of, id_of, offer, outline, seeded, volume

NEW = offer("3.71")
SHARED = VolumeType({"id": "t", "name": "shared", "extra_specs": {"multiattach": "<is> True"}})
CLAIM = volume(id="claim", metadata={"stowage:claim": "t"})
ABSENT = {"is_present": False}


def seen(*matches, **fields):
    return VolumeObservation(resolve("v", matches), **{"offer": NEW} | fields)


@pytest.mark.parametrize(
    ("wish", "found", "expected"),
    [
        ({"size": 1}, seen(), "Create"),
        ({"size": 1, "properties": {"is_bootable": False}, "is_protected": False}, seen(), "Create"),
        (
            {"size": 1, "properties": {"is_bootable": True}, "is_protected": True},
            seen(),
            "Create SetMetadata SetProperty",
        ),
        ({}, seen(), "not_found"),
        ({"size": 1}, seen(volume(status="deleting")), "wait Create"),
        ({}, seen(CLAIM), "SettleClaims"),
        ({}, seen(CLAIM, volume()), ""),
        ({"source": Source("snapshot", "s")}, seen(source=copy("s", size=1, status="creating")), "wait Create"),
        ({"source": Source("snapshot", "s")}, seen(source=copy("s", size=1, status="error")), "resource_error"),
        ({"source": Source("image", "i"), "size": 1}, seen(source=Image({"min_disk": 2})), "cannot_shrink"),
        ({"source": Source("image", "i")}, seen(source=Image({"status": "deactivated"})), "needs_a_person"),
        ({"source": Source("backup", "b")}, seen(source=copy("b", size=1), offer=offer("3.46")), "unsupported"),
        ({"size": 10, "source": Source("image", "gone")}, seen(volume()), ""),
        ({}, seen(volume(status="creating")), "wait"),
        ({}, seen(volume(status="never heard of it")), "wait"),
        ({}, seen(volume(status="backing-up")), ""),
        ({}, seen(volume(status="reserved")), ""),
        ({}, seen(volume(status="error_extending")), "resource_error"),
        ({"size": 11}, seen(volume(status="backing-up")), "wait Extend"),
        ({"size": 11}, seen(volume(status="reserved")), "doubt:needs_a_person Extend"),
        ({"size": 11}, seen(volume(status="awaiting-transfer")), "needs_a_person"),
        ({"size": 11}, seen(volume(on="s"), offer=offer("3.41")), "unsupported"),
        ({"size": 9}, seen(volume()), "cannot_shrink"),
        ({"volume_type": "shared"}, seen(volume(), volume_type=SHARED), "retype_refused"),
        ({"volume_type": "shared"}, seen(volume(volume_type="t"), volume_type=SHARED), ""),
        ({"volume_type": "shared", "retype": "migrate"}, seen(volume(), volume_type=SHARED), "Retype"),
        ({"volume_type": "shared", "retype": "migrate"}, seen(volume(on="s"), volume_type=SHARED), "in_use"),
        ({"is_multiattach": True}, seen(volume()), "cannot_change"),
        ({}, seen(volume(metadata={"stowage:mark": "m"})), "RemoveMetadata"),
        ({}, seen(volume(metadata={"stowage:from_a_later_release": "x"})), ""),
        ({}, seen(volume(metadata={"stowage:protected": id_of("its source")})), "RemoveMetadata"),
        (ABSENT, seen(), ""),
        (ABSENT, seen(volume(status="error")), "Delete"),
        (ABSENT, seen(volume(), CLAIM), "Delete Delete"),
        (ABSENT, seen(volume(status="creating")), "wait Delete"),
        (ABSENT, seen(volume(status="deleting")), "wait"),
        (ABSENT, seen(volume(status="error_deleting")), "resource_error"),
        (ABSENT, seen(volume(on="s")), "in_use"),
        (ABSENT, seen(volume(on="s", status="detaching")), "wait Delete"),
        (ABSENT, seen(volume(group_id="g")), "in_use"),
        (ABSENT, seen(volume(metadata={"stowage:protected": id_of("v")})), "protected"),
        (ABSENT, seen(volume(metadata={"stowage:protected": "by hand"})), "protected"),
        (ABSENT, seen(volume(), snapshots=(copy("s", status="deleting"),)), "wait Delete"),
    ],
)
def test_plan(wish, found, expected):
    assert outline(plan_volume, VolumeWish("v", **wish), found) == expected


def test_two_committed_volumes_are_ambiguous_unless_one_is_going():
    assert "a, b" in failure_of(resolve, "v", [volume(id="b"), volume(id="a")]).cause
    assert resolve("v", [volume(id="a"), volume(id="b", status="deleting")]) == Named(volume(id="a"), (), True)


maybe = st.none() | st.booleans()
metadata = st.dictionaries(st.sampled_from("abc"), st.sampled_from(["1", "2", ""]))
wishes = st.builds(
    VolumeWish,
    st.just("v"),
    size=st.integers(10, 12),
    properties=st.fixed_dictionaries(
        {},
        optional={
            "description": st.sampled_from(["", "a", "b"]),
            "is_bootable": st.booleans(),
            "is_readonly": st.booleans(),
        },
    ),
    is_protected=maybe,
    metadata=st.dictionaries(st.sampled_from("abc"), st.sampled_from(["1", "", None])),
)
volumes = st.builds(volume, metadata=metadata, bootable=st.sampled_from(["true", "false"]), description=st.just("a"))


@seeded
@given(wishes, st.lists(volumes, max_size=1))
def test_a_plan_that_is_carried_out_leaves_nothing_to_do_and_touches_no_other_key(wish, matches):
    after = plan_volume(wish, seen(*matches)).after
    assert plan_volume(wish, after).steps == ()
    for found in matches:
        untouched = {key: value for key, value in found.metadata.items() if key not in wish.metadata}
        assert untouched.items() <= after.volume.metadata.items()
