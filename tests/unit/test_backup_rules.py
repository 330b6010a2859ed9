"""When a backup may be incremental, and which deletions Ceph's shared image forbids."""

import pytest

from ansible_collections.stowage.openstack.plugins.module_utils._operations.copies.ceph import (
    endangered_by,
    is_ceph_proven,
)
from ansible_collections.stowage.openstack.plugins.module_utils._operations.copies.chain import may_continue_chain
from tests.unit.things import copy, id_of, volume

CEPH, CHUNKED = {"container": "backups", "object_count": 0}, {"container": "a/b", "object_count": 3}
FULL, STEP, FAILED = {}, {"is_incremental": True}, {"status": "error"}
OF_SNAPSHOT = {"snapshot_id": "s"}


def backups(*kinds):
    """Oldest first, a day apart, and named by their place."""
    usual = {"volume_id": id_of("v"), "size": 10}
    return [copy(str(place), len(kinds) - place, **usual | kind) for place, kind in enumerate(kinds)]


@pytest.mark.parametrize(
    ("kinds", "may"),
    [
        pytest.param([], False, id="the first"),
        pytest.param([FULL], True, id="the second"),
        pytest.param([FULL, STEP], True, id="the third"),
        pytest.param([FULL, STEP, STEP], False, id="the chain is long enough"),
        pytest.param([FULL, STEP, STEP, FULL], True, id="a new chain"),
        pytest.param([FULL, STEP | FAILED], False, id="after a failed step"),
        pytest.param([FULL, FAILED], True, id="after a failed full backup"),
        pytest.param([FULL | {"size": 9}], False, id="after a grow"),
        pytest.param([CEPH | OF_SNAPSHOT], False, id="on the shared image"),
        pytest.param([CHUNKED | OF_SNAPSHOT], True, id="on another driver's backup of a snapshot"),
        pytest.param([{"volume_id": "scratch"}], False, id="on a scratch volume's backup"),
    ],
)
def test_chain(kinds, may):
    assert may_continue_chain(backups(*kinds), volume(), None, full_every=3) == may


def test_backup_of_an_old_snapshot_builds_only_on_what_is_older():
    assert not may_continue_chain(backups(FULL), volume(), copy("snapshot", days=5), full_every=3)


@pytest.mark.parametrize(
    ("kinds", "is_proven"),
    [
        ([], False),
        ([CEPH], True),
        ([CHUNKED], False),
        ([CEPH | FAILED], False),
        ([CEPH | FAILED | {"fail_reason": "[errno 17] RBD image already exists"}], True),
        ([CHUNKED, CEPH | FAILED], False),
    ],
)
def test_which_driver(kinds, is_proven):
    assert is_ceph_proven(backups(*kinds)) == is_proven


@pytest.mark.parametrize(
    ("kinds", "victims"),
    [
        pytest.param([CEPH | OF_SNAPSHOT, CEPH | OF_SNAPSHOT | FAILED], [None, "0"], id="the second night"),
        pytest.param([CEPH | OF_SNAPSHOT, CEPH | FAILED], [None, "0"], id="a failed backup of the volume itself"),
        pytest.param([CEPH | OF_SNAPSHOT, CEPH], [None, None], id="a good one has an image of its own"),
        pytest.param([CEPH | OF_SNAPSHOT] * 2, ["1", None], id="the image was lost and made again"),
        pytest.param([CEPH | FAILED, OF_SNAPSHOT | {"status": "creating"}], ["1", None], id="it is being written"),
        pytest.param([CHUNKED | OF_SNAPSHOT, CEPH | OF_SNAPSHOT | FAILED], [None, None], id="another driver"),
    ],
)
def test_whose_data_a_deletion_would_take(kinds, victims):
    found = backups(*kinds)
    assert [(victim := endangered_by(each, found)) and victim.name for each in found] == victims
