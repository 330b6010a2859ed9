"""What each role decides from what the cloud and the guests say."""

import pytest

from ansible_collections.stowage.openstack.plugins.module_utils._cloud.records import Server, Volume
from ansible_collections.stowage.openstack.plugins.module_utils._errors import Failure
from ansible_collections.stowage.openstack.plugins.module_utils._operations.fleet.holdings import Holding
from ansible_collections.stowage.openstack.plugins.module_utils._operations.fleet.move import plan_move
from ansible_collections.stowage.openstack.plugins.module_utils._operations.fleet.release import plan_release
from ansible_collections.stowage.openstack.plugins.module_utils._operations.fleet.snapshot import plan_snapshot
from ansible_collections.stowage.openstack.plugins.plugin_utils._roles.detach import check_detach
from ansible_collections.stowage.openstack.plugins.plugin_utils._roles.freezing import thaw
from ansible_collections.stowage.openstack.plugins.plugin_utils._roles.guest import Unreachable
from ansible_collections.stowage.openstack.plugins.plugin_utils._roles.sharing import obstacle_in
from tests.unit.roles.plays import described

RAW = {"name": "a"}
MOUNTED = {"name": "a", "mount": "/srv"}
NIGHTLY = {"snapshot": {"series": "nightly", "keep": 7}}


def host(*volumes, job="release", **variables):
    return described(job, volumes=list(volumes), **{"only": "a"} | variables)


def server(name="here", **facts):
    return Server({"id": f"{name}-id", "name": name, "status": "ACTIVE"} | facts)


def volume(*holders, **facts):
    return Holding(Volume({"id": "a-id"} | facts), frozenset(f"{holder}-id" for holder in holders))


def release(entries, here, *matches, **variables):
    planned = host(*entries, **variables)
    plan_release(planned, here, {"a": matches})
    return planned


@pytest.mark.parametrize(
    ("entries", "status", "asks"),
    [
        ([MOUNTED], "ACTIVE", True),
        ([MOUNTED], "PAUSED", True),
        ([MOUNTED], "ERROR", True),
        ([MOUNTED], "SHUTOFF", False),
        ([MOUNTED | {"find_disk": False}], "ACTIVE", True),
        ([], "ACTIVE", True),
        ([RAW], "ACTIVE", True),
        ([RAW | {"find_disk": "no"}], "ACTIVE", False),
    ],
)
def test_when_a_release_asks_the_guest(entries, status, asks):
    found = release(entries, server(status=status), volume("here"), release_delete="").found
    assert [(each["server_id"], each["asks_guest"]) for each in found["detaches"]] == [("here-id", asks)]
    assert found["deletions"] == []


def test_of_two_volumes_with_a_name_a_release_takes_only_the_one_that_it_holds():
    found = release([RAW], server(), volume(id="idle-id"), volume("here"), release_delete=True).found
    assert [each["id"] for each in found["deletions"]] == ["a-id"]
    with pytest.raises(Failure, match="more than one volume"):
        release([RAW], server(), volume(id="idle-id"), volume())


def test_a_stopped_server_keeps_a_volume_whose_line_may_stop_its_boot():
    adopted = MOUNTED | {"leave_as_found": True}
    assert release([adopted], server(), volume("here")).found["detaches"]
    with pytest.raises(Failure, match="may not boot without"):
        release([adopted], server(status="SHUTOFF"), volume("here"))


def test_a_mistyped_server_does_not_pass_for_released():
    with pytest.raises(Failure, match='no server "here"'):
        release([RAW], None, volume("other"))


def test_a_release_that_is_run_again_accepts_a_volume_that_nobody_lists():
    planned = release([], server(), volume(), release_delete=True)
    assert (planned.found["deletions"], planned.remarks) == ([], ["left a alone, which it neither lists nor holds"])


def move(entry, matches, source="old", here=None):
    planned = host(entry, job="move", move_from=source)
    plan_move(planned, here or server(), server(source) if source else None, [matches], {"peer-id": server("peer")})
    return [(each["server_id"], each["asks_guest"]) for each in planned.found["detaches"]]


@pytest.mark.parametrize(
    ("match", "source", "detaches"),
    [
        pytest.param(volume("old"), "old", [("old-id", True)], id="from the source"),
        pytest.param(volume("deleted"), "", [("deleted-id", False)], id="from a deleted server"),
        pytest.param(volume(), "old", [], id="half way"),
        pytest.param(volume("here"), "old", [], id="done"),
    ],
)
def test_whom_a_move_detaches(match, source, detaches):
    assert move(MOUNTED, [match], source) == detaches


@pytest.mark.parametrize(
    ("entry", "matches", "here", "cause"),
    [
        (RAW, [], None, 'no volume "a"'),
        (RAW, [volume("peer")], None, 'held by server "peer"'),
        (MOUNTED | {"mount_shared": True}, [volume("old", "peer", multiattach=True)], None, "may have it mounted"),
        (MOUNTED, [volume("old")], server(status="SHUTOFF"), "is SHUTOFF"),
    ],
)
def test_a_move_refuses(entry, matches, here, cause):
    with pytest.raises(Failure, match=cause):
        move(entry, matches, here=here)


def snapshot(entry, match, status="ACTIVE", **variables):
    planned = host(entry, job="snapshot", **variables)
    plan_snapshot(planned, server(status=status), [[match]])
    return planned


@pytest.mark.parametrize(
    ("entry", "match", "status", "is_frozen"),
    [
        (MOUNTED, volume("here"), "ACTIVE", True),
        (MOUNTED, volume("here"), "SHUTOFF", False),
        (MOUNTED, volume(), "ACTIVE", False),
        (MOUNTED | {"freeze": "no"}, volume("here"), "ACTIVE", False),
        (RAW, volume("here"), "ACTIVE", False),
        (RAW | {"find_disk": True}, volume("here"), "ACTIVE", True),
    ],
)
def test_what_is_frozen(entry, match, status, is_frozen):
    planned = snapshot(entry | NIGHTLY, match, status)
    assert [copy["freezes"] for copy in planned.found["copies"]] == [is_frozen]
    assert bool(planned.warnings) == (not match.holders)


@pytest.mark.parametrize(
    ("entry", "match", "cause"),
    [
        (RAW, volume("here"), "has no schedule"),
        (RAW | NIGHTLY, volume("here", "peer"), "is shared"),
        (RAW | NIGHTLY | {"backup": "nightly"}, volume("here"), "`backup` is text"),
        (RAW | {"snapshot": {"series": "n", "taken_by": "hree"}}, volume("here"), "no host of the inventory"),
    ],
)
def test_a_snapshot_refuses(entry, match, cause):
    with pytest.raises(Failure, match=cause):
        snapshot(entry, match)


def test_another_hosts_volume_is_not_copied():
    planned = snapshot(MOUNTED | NIGHTLY, volume("peer"))
    assert (planned.found["copies"], [each["code"] for each in planned.failures]) == ([], ["held_elsewhere"])


@pytest.mark.parametrize(
    ("source", "facts"),
    [
        ({"snapshot": "golden"}, {"snapshot_id": "s"}),
        ({"backup": "golden"}, {"metadata": {"src_backup_id": "b"}}),
        ({"backup": {"source": "golden"}}, {}),
    ],
)
def test_a_true_source_is_not_taken_for_a_mistyped_schedule(source, facts):
    assert snapshot(RAW | source, volume("here", **facts), only="").found["copies"] == []


@pytest.mark.parametrize(
    ("answer", "is_kept"),
    [
        ({"ended_by": "task"}, True),
        ({"ended_by": "agent"}, True),
        ({"ended_by": "timeout"}, False),
        ({"ended_by": "other"}, False),
        ({"failures": [{"msg": "It crashed."}]}, False),
        (None, False),
    ],
)
def test_snapshots_are_kept_only_if_the_freeze_is_known_to_have_held(answer, is_kept):
    def guest(_module, **_arguments):
        if answer is None:
            raise Unreachable
        return answer

    frozen = snapshot(MOUNTED | NIGHTLY, volume("here"))
    frozen.found["freeze_token"] = "ab"
    thaw(frozen, guest)
    assert (frozen.step, "has_lapsed" in frozen.found, bool(frozen.failures)) == ("keep", not is_kept, not is_kept)


@pytest.mark.parametrize(
    ("sharer", "stops_a_new_mount", "stops_an_old_one"),
    [
        ({"host": "b", "is_mounted": False}, False, False),
        ({"host": "b", "is_mounted": True}, True, True),
        ({"host": "b", "is_mounted": False, "is_to_mount": True}, True, False),
        ({"host": "b"}, True, False),
        ({}, True, False),
    ],
)
def test_when_another_holder_stops_a_mount(sharer, stops_a_new_mount, stops_an_old_one):
    verdicts = [bool(obstacle_in({"name": "b"} | sharer, is_mounted_here=here)) for here in (False, True)]
    assert verdicts == [stops_a_new_mount, stops_an_old_one]


def test_a_host_whose_entries_cannot_be_read_may_list_the_name():
    (warning,) = described("provision", others={"peer": [{"nmae": "a"}]}, only="a").warnings
    assert "peer" in warning


def test_a_detach_needs_a_server_or_the_id_of_a_deleted_one():
    found = {"volumes": [{"holders": ["gone-id"]}], "matches": [["a-id"]]}
    assert check_detach(described("detach", server="gone-id", names="a"), {}, found) == {}
    with pytest.raises(Failure, match="no server"):
        check_detach(described("detach", server="hree", names="a"), {}, found)
