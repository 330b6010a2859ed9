import pytest

from ansible_collections.stowage.openstack.plugins.module_utils._errors import Failure
from ansible_collections.stowage.openstack.plugins.plugin_utils._roles.cleanup import list_orphans
from ansible_collections.stowage.openstack.plugins.plugin_utils._roles.move import plan_move
from ansible_collections.stowage.openstack.plugins.plugin_utils._roles.provision import plan_provision
from ansible_collections.stowage.openstack.plugins.plugin_utils._roles.release import check_detach, plan_release
from ansible_collections.stowage.openstack.plugins.plugin_utils._roles.snapshot import plan_snapshot
from tests.unit.guest.plays import described

RAW = {"name": "a"}
MOUNTED = {"name": "a", "mount": "/srv"}
NIGHTLY = {"snapshot": {"series": "nightly", "keep": 7}}


def host(*volumes, job="release", **variables):
    return described(job, volumes=list(volumes), **{"only": "a"} | variables)


def found(*volumes):
    """What volume_info returns for one name."""
    return {"volumes": list(volumes), "matches": [[each["id"] for each in volumes]]}


def server(name="here", **facts):
    return {"id": f"{name}-id", "name": name, "status": "ACTIVE", "is_locked": False} | facts


def volume(*holders, **facts):
    return {
        "id": "a-id",
        "name": "********",
        "snapshot_id": None,
        "metadata": {},
        "size": 1,
        "is_multiattach": False,
        "holders": [f"{h}-id" for h in holders],
    } | facts


@pytest.mark.parametrize(("entry", "rule"), [({}, "no_signature"), ({"format": "never"}, "never")])
def test_an_encrypted_volume_need_not_read_as_zeros(entry, rule):
    plan = plan_provision(host(MOUNTED | entry), found(volume(is_encrypted=True)))
    assert plan["mounts"]["a"]["format"] == rule


@pytest.mark.parametrize(
    ("entries", "status", "login"),
    [
        ([MOUNTED], "ACTIVE", "needed"),
        ([MOUNTED], "PAUSED", "needed"),
        ([MOUNTED], "ERROR", "needed"),
        ([MOUNTED], "SHUTOFF", "none"),
        ([MOUNTED | {"find_disk": False}], "ACTIVE", "needed"),
        ([], "ACTIVE", "needed"),
        ([RAW | {"find_disk": "yes"}], "ACTIVE", "needed"),
        ([RAW], "ACTIVE", "tried"),
        ([RAW | {"find_disk": "no"}], "ACTIVE", "none"),
    ],
)
def test_when_a_release_logs_in(entries, status, login):
    plan = plan_release(host(*entries, release_delete=""), server(status=status), found(volume("here")))
    detach = plan["detach"]
    assert ("needed" if detach["needs_login"] else "tried" if detach["unmount"] else "none") == login
    assert (detach["attachments"], plan["delete"]) == ([{"server": "here-id", "volume": "a-id"}], [])


def test_of_two_volumes_with_a_name_a_release_takes_only_the_one_that_it_holds():
    twins = [volume(id="idle-id"), volume("here")]
    plan = plan_release(host(RAW, release_delete=True), server(), found(*twins))
    assert [each["id"] for each in plan["delete"]] == ["a-id"]
    with pytest.raises(Failure, match="more than one volume"):
        plan_release(host(RAW), server(), found(volume(id="idle-id"), volume()))


def test_a_mistyped_server_does_not_pass_for_released():
    with pytest.raises(Failure, match='no server "here"'):
        plan_release(host(RAW), None, found(volume("other")))


def move(entry, volumes, source="old", here=None):
    destination = host(entry, job="move", move_from=source)
    return plan_move(destination, here or server(), found(*volumes), source and server(source), [server("peer")])[
        "detach"
    ]


@pytest.mark.parametrize(
    ("match", "source", "detached", "needs_login"),
    [
        pytest.param(volume("old"), "old", ["old-id"], True, id="from the source"),
        pytest.param(volume("deleted"), "", ["deleted-id"], False, id="from a deleted server"),
        pytest.param(volume(), "old", [], False, id="half way"),
        pytest.param(volume("here"), "old", [], False, id="done"),
    ],
)
def test_whom_a_move_detaches(match, source, detached, needs_login):
    detach = move(MOUNTED, [match], source)
    assert ([each["server"] for each in detach["attachments"]], detach["needs_login"]) == (detached, needs_login)


@pytest.mark.parametrize(
    ("entry", "volumes", "here", "cause"),
    [
        (RAW, [], None, 'no volume "a"'),
        (RAW, [volume("peer")], None, 'held by server "peer"'),
        (MOUNTED, [volume("old", is_multiattach=True)], None, "is multiattach"),
        (MOUNTED | {"mount_shared": True}, [volume("old", "peer", is_multiattach=True)], None, "may have it mounted"),
        (MOUNTED, [volume("old")], server(status="SHUTOFF"), "is SHUTOFF"),
    ],
)
def test_a_move_refuses(entry, volumes, here, cause):
    with pytest.raises(Failure, match=cause):
        move(entry, volumes, here=here)


def snapshot(entry, match, status="ACTIVE", **variables):
    return plan_snapshot(host(entry, job="snapshot", **variables), server(status=status), found(match), "T")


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
    assert snapshot(entry | NIGHTLY, match, status)["freeze"] == ["a-id"] * is_frozen


def test_one_snapshot_serves_both_schedules_and_pruning_waits_for_the_thaw():
    plan = snapshot(MOUNTED | NIGHTLY | {"backup": {"series": "offsite"}}, volume("here"))
    assert plan["take"] == [{"volume": "a-id", "name": "nightly-T", "series": "nightly", "force": True}]
    assert plan["retain"] == [plan["take"][0] | {"keep": 7}]
    assert (plan["backups"][0]["snapshot"], plan["temporary"]) == ("nightly-T", [])


@pytest.mark.parametrize(
    ("entry", "match", "cause"),
    [
        (RAW, volume("here"), "has no schedule"),
        (RAW | NIGHTLY, volume("here", "peer"), "is shared"),
        (MOUNTED | NIGHTLY, volume("peer"), "not to this host's server"),
        (RAW | NIGHTLY | {"backup": "nightly"}, volume("here"), "`backup` is text"),
        (RAW | {"snapshot": {"series": "n", "taken_by": "hree"}}, volume("here"), "no host of the inventory"),
    ],
)
def test_a_snapshot_refuses(entry, match, cause):
    with pytest.raises(Failure, match=cause):
        snapshot(entry, match)


@pytest.mark.parametrize(
    ("source", "facts"),
    [
        ({"snapshot": "golden"}, {"snapshot_id": "s"}),
        ({"backup": "golden"}, {"metadata": {"src_backup_id": "b"}}),
        ({"backup": {"source": "golden"}}, {}),
    ],
)
def test_a_true_source_is_not_taken_for_a_mistyped_schedule(source, facts):
    assert snapshot(RAW | source, volume("here", **facts), only="")["take"] == []


def test_a_release_that_is_run_again_accepts_a_volume_that_nobody_lists():
    assert plan_release(host(), server(), found(volume()))["unrelated"] == ["a"]


def test_a_host_whose_entries_cannot_be_read_may_list_the_name():
    (warning,) = described("provision", others={"peer": [{"nmae": "a"}]}, only="a")["warnings"]
    assert "peer" in warning


def test_a_detach_needs_a_server_or_the_id_of_a_deleted_one():
    assert check_detach(described("detach", server="gone-id", names="a"), {}, found(volume("gone"))) == {}
    with pytest.raises(Failure, match="no server"):
        check_detach(described("detach", server="hree", names="a"), {}, found(volume("here")))


A, B = (f"00000000-0000-4000-8000-00000000000{last}" for last in "ab")


@pytest.mark.parametrize(
    ("variables", "options"),
    [
        ({"orphan_ids": [A, B]}, {"volumes": [A, B]}),
        ({"orphan_ids": f"{A},{B}", "cleanup_volumes": B.upper()}, {"volumes": [B]}),
        ({"orphan_ids": [A], "cleanup_volumes": []}, {"volumes": []}),
        ({"orphan_ids": None, "cleanup_whole_project": "yes"}, {"volumes": [], "whole_project": True}),
        ({"orphan_ids": "", "orphan_kinds": "", "cleanup_min_age": ""}, {"volumes": [], "kinds": []}),
        ({"orphan_ids": [], "orphan_kinds": ["failed"], "cleanup_kinds": ""}, {"volumes": [], "kinds": ["failed"]}),
        ({"orphan_ids": [], "orphan_kinds": ["failed"], "cleanup_kinds": "unattached"}, {"volumes": [], "kinds": []}),
        (
            {"orphan_ids": [], "orphan_summary": {"as_of": "2027-01-01T00:00:00Z"}},
            {"volumes": [], "idle_since": "2027-01-01T00:00:00+00:00"},
        ),
    ],
)
def test_variables_only_narrow_a_proposal(variables, options):
    assert described("cleanup", **variables)["cleanup"]["options"] == options


@pytest.mark.parametrize("scope", ["name_pattern", "metadata", "volumes"])
@pytest.mark.parametrize("blank", [None, "", " \n"])
def test_a_blank_scope_is_an_error_beside_a_wider_one(scope, blank):
    with pytest.raises(Failure, match=f"`stowage_cleanup_{scope}` is blank"):
        described("cleanup", cleanup_whole_project=True, **{f"cleanup_{scope}": blank})


def test_a_preview_of_a_cleanup_says_nowhere_that_it_deleted():
    orphan = {"id": A, "name": "a\nDeleted: 9", "size": 2, "kind": "failed", "idle_days": 3.0, "evidence": "It failed."}
    result = {"deleted": [orphan], "repaired": [], "marked": [], "kept": [], "summary": {"deleted": {"count": 1}}}
    listing = list_orphans({}, result, is_check=True)
    assert listing["lines"][1:] == [
        "Would be deleted: 1, with 2 GiB",
        f"  {A} 'a\\nDeleted: 9', 2 GiB, failed, idle for 3.0 days. It failed.",
    ]
    assert "deleted" not in listing["totals"]
