import pytest

from ansible_collections.stowage.openstack.plugins.module_utils._guest.errors import GuestError
from ansible_collections.stowage.openstack.plugins.plugin_utils._roles.steps import work_out

RAW = {"name": "a"}
MOUNTED = {"name": "a", "mount": "/srv"}
NIGHTLY = {"snapshot": {"series": "nightly", "keep": 7}}


def host(*volumes, only="a"):
    return work_out("describe", variables={"name": "here", "volumes": list(volumes), "only": only})


def server(name="here", **facts):
    return {"id": f"{name}-id", "name": name, "status": "ACTIVE", "is_locked": False} | facts


def volume(*holders, **facts):
    return {
        "id": "a-id",
        "name": "a",
        "size": 1,
        "is_multiattach": False,
        "holders": [f"{h}-id" for h in holders],
    } | facts


@pytest.mark.parametrize(("entry", "rule"), [({}, "no_signature"), ({"format": "never"}, "never")])
def test_an_encrypted_volume_need_not_read_as_zeros(entry, rule):
    plan = work_out("provision", host=host(MOUNTED | entry), volumes=[volume(is_encrypted=True)])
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
    plan = work_out("release", host=host(*entries), server=server(status=status), volumes=[volume("here")], delete="")
    detach = plan["detach"]
    assert ("needed" if detach["needs_login"] else "tried" if detach["unmount"] else "none") == login
    assert (detach["attachments"], plan["delete"]) == ([{"server": "here-id", "volume": "a-id"}], [])


def test_of_two_volumes_with_a_name_a_release_takes_only_the_one_that_it_holds():
    twins = [volume(id="idle-id"), volume("here")]
    plan = work_out("release", host=host(RAW), server=server(), volumes=twins, delete=True)
    assert [each["name"] for each in plan["delete"]] == ["a-id"]
    with pytest.raises(GuestError, match="More than one volume"):
        work_out("release", host=host(RAW), server=server(), volumes=[volume(id="idle-id"), volume()], delete=True)


def test_a_mistyped_server_does_not_pass_for_released():
    with pytest.raises(GuestError, match="no server here"):
        work_out("release", host=host(RAW), server=None, volumes=[volume("other")], delete=False)


def move(entry, volumes, source="old", here=None):
    holders = [server("old"), server("peer"), server()]
    found = {"server": here or server(), "volumes": volumes, "holders": holders}
    return work_out("move", host=host(entry), **found, source={"name": source}, stop_source="no")["detach"]


@pytest.mark.parametrize(
    ("found", "source", "detached", "needs_login"),
    [
        pytest.param(volume("old"), "old", ["old-id"], True, id="from the source"),
        pytest.param(volume("deleted"), "", ["deleted-id"], False, id="from a deleted server"),
        pytest.param(volume(), "old", [], False, id="half way"),
        pytest.param(volume("here"), "old", [], False, id="done"),
    ],
)
def test_whom_a_move_detaches(found, source, detached, needs_login):
    detach = move(MOUNTED, [found], source)
    assert ([each["server"] for each in detach["attachments"]], detach["needs_login"]) == (detached, needs_login)


@pytest.mark.parametrize(
    ("entry", "volumes", "here", "cause"),
    [
        (RAW, [], None, "no volume a to move"),
        (RAW, [volume("peer")], None, "held by server peer"),
        (MOUNTED, [volume("old", is_multiattach=True)], None, "is multiattach"),
        (MOUNTED | {"mount_shared": True}, [volume("old", "peer", is_multiattach=True)], None, "may have it mounted"),
        (MOUNTED, [volume("old")], server(status="SHUTOFF"), "is SHUTOFF"),
    ],
)
def test_a_move_refuses(entry, volumes, here, cause):
    with pytest.raises(GuestError, match=cause):
        move(entry, volumes, here=here)


def snapshot(entry, found, status="ACTIVE"):
    given = {"server": server(status=status), "volumes": [found], "series": None, "freeze_timeout": "", "stamp": "T"}
    return work_out("snapshot", host=host(entry), **given)


@pytest.mark.parametrize(
    ("entry", "found", "status", "is_frozen"),
    [
        (MOUNTED, volume("here"), "ACTIVE", True),
        (MOUNTED, volume("here"), "SHUTOFF", False),
        (MOUNTED, volume(), "ACTIVE", False),
        (MOUNTED | {"freeze": "no"}, volume("here"), "ACTIVE", False),
        (RAW, volume("here"), "ACTIVE", False),
        (RAW | {"find_disk": True}, volume("here"), "ACTIVE", True),
    ],
)
def test_what_is_frozen(entry, found, status, is_frozen):
    assert snapshot(entry | NIGHTLY, found, status)["freeze"] == ["a-id"] * is_frozen


def test_one_snapshot_serves_both_schedules_and_pruning_waits_for_the_thaw():
    plan = snapshot(MOUNTED | NIGHTLY | {"backup": {"series": "offsite"}}, volume("here"))
    assert plan["take"] == [{"volume": "a-id", "name": "nightly-T", "series": "nightly", "force": True}]
    assert plan["retain"] == [plan["take"][0] | {"keep": 7}]
    assert (plan["backups"][0]["snapshot"], plan["temporary"]) == ("nightly-T", [])


@pytest.mark.parametrize(
    ("entry", "found", "cause"),
    [
        (RAW, volume("here"), "has no schedule"),
        (RAW | NIGHTLY, volume("here", "peer"), "add taken_by"),
        (MOUNTED | NIGHTLY, volume("peer"), "not to server here"),
    ],
)
def test_a_snapshot_refuses(entry, found, cause):
    with pytest.raises(GuestError, match=cause):
        snapshot(entry, found)
