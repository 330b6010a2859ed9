from hypothesis import given
from hypothesis import strategies as st

from ansible_collections.stowage.openstack.plugins.module_utils._cloud.records import Image
from ansible_collections.stowage.openstack.plugins.module_utils._operations.boot.ingredients import Ingredients
from ansible_collections.stowage.openstack.plugins.module_utils._operations.boot.request import boot_request
from ansible_collections.stowage.openstack.plugins.module_utils._operations.boot.wish import (
    DiskWish,
    NewRoot,
    ServerWish,
)
from ansible_collections.stowage.openstack.plugins.module_utils._operations.volume.wish import VolumeWish
from tests.unit.things import failure_of, offer, seeded, volume

# From Nova's version history, and so independent of the collection's table.
FIRST_MINOR = {
    "description": 19,
    "no network": 37,
    "disk tag": 42,
    "nic tag": 42,
    "tags": 52,
    "multiattach": 60,
    "root type": 67,
}


def request_with(features, offered):
    fields = {key: value for key, value in (("description", "d"), ("tags", ["t"])) if key in features}
    wish = ServerWish("s", fields, new_root=NewRoot(1, "fast") if "root type" in features else None)
    networks = ({"uuid": "n", "tag": "t"},) if "nic tag" in features else () if "no network" in features else None
    disks = [
        (DiskWish(VolumeWish("own"), tag="t" if "disk tag" in features else None), volume("own")),
        (DiskWish(VolumeWish("other")), volume("other", multiattach="multiattach" in features)),
    ]
    return boot_request(wish, Ingredients("f", Image({"id": "i"}), networks), disks, offered)


@seeded
@given(
    st.sets(st.sampled_from(sorted(FIRST_MINOR))).filter(lambda s: not {"nic tag", "no network"} <= s),
    st.integers(25, 104),
)
def test_any_set_of_features_gets_a_version_that_has_them_all_or_a_clear_error(features, highest):
    offered, needed = offer(f"2.{highest}"), max((FIRST_MINOR[feature] for feature in features), default=19)
    if needed > highest:
        cause = failure_of(request_with, features, offered).cause
        assert f"API 2.{needed} (" in cause
        assert cause.endswith(f"to 2.{highest}")
        return
    request = request_with(features, offered)
    assert offered.pick(request.needs) == (2, needed)
    server = request.body["server"]
    assert ("networks" in server) == (needed >= 37)
    mappings = server["block_device_mapping_v2"]
    assert [mapping["boot_index"] for mapping in mappings].count(0) == 1
    assert mappings[0]["uuid"] == volume("other" if "multiattach" in features else "own").id
    assert not any(mapping["delete_on_termination"] for mapping in mappings if mapping["destination_type"] == "volume")
