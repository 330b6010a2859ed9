import pytest

from ansible_collections.stowage.openstack.plugins.module_utils._guest.errors import GuestError
from ansible_collections.stowage.openstack.plugins.module_utils._guest.options import mount_wish
from ansible_collections.stowage.openstack.plugins.plugin_utils._roles.steps import work_out


def describe(**variables):
    return work_out("describe", variables={"name": "db1"} | variables)


def entry(own, **defaults):
    return describe(volumes=[{"name": "a"} | own], defaults=defaults)["entries"][0]


def test_an_entry_is_split_between_the_modules():
    own = {"size": 1, "volume_type": "", "tag": "t", "mount": "/srv", "bootable": True, "metadata": {"b": None}}
    split = entry(own, volume_type="fast", fstype="xfs", is_bootable=False, metadata={"a": 1, "b": 2})
    assert split["volume"] == {
        "name": "a",
        "size": 1,
        "volume_type": "fast",
        "is_bootable": True,
        "metadata": {"a": 1, "b": None},
    }
    assert (split["attachment"], split["mount"]) == ({"tag": "t"}, {"mount": "/srv", "fstype": "xfs"})


@pytest.mark.parametrize(
    ("own", "default", "source", "schedule"),
    [
        ("golden", None, "golden", None),
        ({"keep": 2}, {"series": "n", "keep": 7}, None, {"series": "n", "keep": 2}),
        ("golden", {"series": "n"}, "golden", {"series": "n"}),
        ({"series": "n", "source": "golden"}, None, "golden", {"series": "n"}),
        (False, {"series": "n"}, None, None),
    ],
)
def test_snapshot_is_a_source_as_text_and_a_schedule_as_a_mapping(own, default, source, schedule):
    split = entry({"snapshot": own}, snapshot=default)
    assert (split["volume"].get("snapshot"), split["schedules"].get("snapshot")) == (source, schedule)


@pytest.mark.parametrize(
    ("only", "names"), [(None, "abc"), (" ", "abc"), ("c, a", "ac"), ("a\r\nb\n", "ab"), (["b"], "b"), ("z", "")]
)
def test_only(only, names):
    assert [each["name"] for each in describe(volumes=["a", "b", " c "], only=only)["entries"]] == list(names)


@pytest.mark.parametrize(
    ("variables", "server"),
    [({"server": " "}, "db1"), ({"openstack": {"id": "i"}}, "i"), ({"server": "s", "openstack": {"id": "i"}}, "s")],
)
def test_the_server(variables, server):
    assert describe(**variables)["server"] == server


@pytest.mark.parametrize(
    ("volumes", "cause"),
    [
        ("a", "must be a list"),
        ([{"size": 1}], "has no name"),
        ([7.5], "must be a mapping"),
        (["a", "a "], "name a twice"),
        ([{"name": "a", "mount": "/srv"}, {"name": "b", "mount": "//srv/"}], "mount /srv twice"),
        ([{"name": "a", "state": "absent"}], "no option state"),
        ([{"name": "a", "fstype": "xfs"}], "fstype needs a mount"),
        ([{"name": "a", "snapshot": {"keep": 7}}], "needs a series"),
        ([{"name": "a", "snapshot": {"series": "n", "is_incremental": True}}], "no option is_incremental"),
        ([{"name": "a", "mount_shared": "perhaps"}], "yes or no"),
    ],
)
def test_a_bad_list(volumes, cause):
    with pytest.raises(GuestError, match=cause):
        describe(volumes=volumes)


@pytest.mark.parametrize(
    ("key", "typed", "meant"),
    [
        ("mode", "0750", 0o750),
        ("mode", "750", 0o750),
        ("mode", 750, 0o750),
        ("mode", 0o750, 0o750),
        ("mode", 0o2770, 0o2770),
        ("mode", 1777, 0o1777),
        ("fstype", " XFS", "xfs"),
        ("format", False, "never"),
        ("format", "yes", "blank"),
        ("owner", 0, "0"),
        ("mount_options", "defaults, noatime,", ("noatime",)),
        ("mount_options", ['context="a:b:c0,c1"', "ro"], ('context="a:b:c0,c1"', "ro")),
        ("mkfs_options", "-L 'my data; x'", ("-L", "my data; x")),
    ],
)
def test_guest_options_as_people_type_them(key, typed, meant):
    assert getattr(mount_wish({"mount": "/srv", key: typed}), key) == meant


@pytest.mark.parametrize(
    ("key", "typed"),
    [
        ("mount", "srv"),
        ("mount", "//"),
        ("mount", "/srv/../etc"),
        ("mount", "/srv\n/dev/x /etc"),
        ("mount", True),
        ("mode", 500),
        ("mode", "u+rwx"),
        ("mode", True),
        ("fstype", "xsf"),
        ("format", "force"),
        ("mount_options", "noatime nodev"),
        ("mount_options", "x-systemd.makefs"),
        ("mkfs_options", "-L 'open"),
    ],
)
def test_a_bad_guest_option_is_named(key, typed):
    with pytest.raises(GuestError, match=f"In the entry a of stowage_volumes, {key} "):
        entry({"mount": "/srv", key: typed})
