import re

import pytest
import yaml

from ansible_collections.stowage.openstack.plugins.module_utils._errors import Failure
from ansible_collections.stowage.openstack.plugins.plugin_utils._roles.description import KEYS
from ansible_collections.stowage.openstack.plugins.plugin_utils._roles.schedules import SCHEDULES
from ansible_collections.stowage.openstack.plugins.plugin_utils._roles.variables import VARIABLES, refuse_unknown
from tests.unit.roles.plays import described
from tests.unit.things import failure_of
from tools.ansible_run import ROOT

ID = "6f1c2d3e-8a4b-4c5d-9e0f-123456789abc"


def describe(**variables):
    return described("provision", **variables)


def entry(own, **defaults):
    return describe(volumes=[{"name": "a"} | own], volume_defaults=defaults).entries[0]


def test_an_entry_is_split_between_the_modules():
    own = {"size": 1, "volume_type": "", "tag": "t", "mount": "/srv", "bootable": True, "metadata": {"b": None}}
    split = entry(own, volume_type="fast", fstype="xfs", is_bootable=False, metadata={"a": 1, "b": 2})
    assert split["volume"] == {
        "name": "a",
        "size": 1,
        "volume_type": "fast",
        "is_bootable": True,
        "metadata": {"a": "1", "b": None},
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
    assert (split["volume"].get("snapshot"), split["schedules"].get("snapshot", [None])[0]) == (source, schedule)


SEVERAL = [{"series": "n", "keep": 7}, {"series": "w", "keep": 4}]


@pytest.mark.parametrize(
    ("own", "default", "schedules"),
    [
        (SEVERAL, {"series": "x", "keep_daily": 1}, SEVERAL),
        ({"series": "w", "keep": 9}, SEVERAL, [SEVERAL[0], {"series": "w", "keep": 9}]),
        ({"source": "golden"}, SEVERAL, SEVERAL),
        ([], SEVERAL, None),
    ],
)
def test_several_schedules(own, default, schedules):
    assert entry({"backup": own}, backup=default)["schedules"].get("backup") == schedules


@pytest.mark.parametrize("own", [{"keep": 1}, {"series": "x"}, ["n"], [{"keep": 1}], [SEVERAL[0]] * 2])
def test_what_is_unclear_over_several_schedules(own):
    assert "backup" in failure_of(lambda: entry({"backup": own}, backup=SEVERAL)).cause


@pytest.mark.parametrize(
    ("only", "names"), [(None, "abc"), (" ", "abc"), ("c, a", "ac"), ("a\r\nb\n", "ab"), (["b"], "b"), (" ,", "abc")]
)
def test_only(only, names):
    assert [each["name"] for each in describe(volumes=["a", "b", " c "], only=only).entries] == list(names)


@pytest.mark.parametrize(
    ("volumes", "cause"),
    [
        ("a", "`stowage_volumes` can't be"),
        ([{"size": 1}], "in entry 1 of `stowage_volumes`, `name` or `id` is missing"),
        ([7.5], "`name` can't be 7.5"),
        (["a", "a "], 'volume "a" twice'),
        ([{"id": ID, "name": "a"}, {"id": ID.upper()}], f'volume "{ID}" twice'),
        ([{"name": "a", "mount": "/srv"}, {"name": "b", "mount": "//srv/"}], 'mount "/srv" twice'),
        ([{"name": "a", "state": "absent"}], "no option `state`"),
        ([{"name": "a", "id": ""}], "`id` is blank"),
        ([{"name": "a", "image": " "}], "`image` is blank"),
        ([{"name": "a", "backup": ""}], "`backup` is blank"),
        ([{"name": "a", "image": "x", "backup": "y"}], "exclude each other"),
        ([{"name": "a", "size": 0}], "`size` is 0"),
        ([{"name": "a", "tag": "a/b"}], "`tag` can't be"),
        ([{"name": "a", "mount": "srv"}], 'in the entry "a" of `stowage_volumes`, `mount` can.t be'),
        ([{"name": "a", "fstype": "xfs"}], "`fstype` needs a `mount`"),
        ([{"name": "a", "snapshot": True}], "can't be true"),
        ([{"name": "a", "snapshot": {"keep": 7}}], "`snapshot.series` is missing"),
        ([{"name": "a", "snapshot": {"series": "n", "keep_within": 7}}], "`snapshot.keep_within` can't be 7"),
        ([{"name": "a", "snapshot": {"series": "n", "is_incremental": True}}], "no option `snapshot.is_incremental`"),
        ([{"name": "a", "backup": {"series": "\U0001f319"}}], "can't store the character"),
        ([{"name": "a", "mount_shared": "perhaps"}], "`mount_shared` can't be"),
    ],
)
def test_a_bad_list(volumes, cause):
    with pytest.raises(Failure, match=cause):
        describe(volumes=volumes)


def test_defaults_cannot_bind_every_entry_to_one_volume():
    with pytest.raises(Failure, match=r"no option `stowage_volume_defaults\.id`"):
        entry({}, id=ID)


@pytest.mark.parametrize("key", ["a", " a ", ID.upper()])
def test_an_override_goes_over_the_entry_and_its_defaults(key):
    listed = {"name": "a", "id": ID, "size": 1, "metadata": {"b": 1}, "snapshot": {"series": "n", "keep": 1}}
    overrides = {key: {"size": "2T", "volume_type": None, "metadata": {"c": 2}, "snapshot": {"keep": 9}}}
    (split,) = describe(volumes=[listed], volume_defaults={"volume_type": "fast"}, volume_overrides=overrides).entries
    assert split["volume"] == {
        "name": "a",
        "id": ID,
        "size": 2048,
        "volume_type": "fast",
        "metadata": {"b": "1", "c": "2"},
    }
    assert split["schedules"] == {"snapshot": [{"series": "n", "keep": 9}]}


@pytest.mark.parametrize(
    ("overrides", "told"),
    [
        ({"dtaa": {"size": 2}}, "isn't in `stowage_volumes`; the nearest is `data`"),
        ({"theirs": {"size": 2}}, "isn't in `stowage_volumes`"),
        ({"": {"size": 2}}, "isn't in `stowage_volumes`"),
        ({"data": 2}, "`stowage_volume_overrides.data` can't be 2"),
        ({"data": {"sise": 2}}, "the nearest is `size`"),
        ({"data": {"name": "other"}}, "no option `stowage_volume_overrides.data.name`"),
        (["data"], "`stowage_volume_overrides` can't be"),
    ],
)
def test_a_bad_override(overrides, told):
    with pytest.raises(Failure) as raised:
        describe(volumes=["data"], volume_overrides=overrides, others={"peer": ["theirs"]})
    assert told in raised.value.entry("start")["msg"]


@pytest.mark.parametrize(
    ("own", "needs_login", "freezes"),
    [
        ({"mount": "/srv"}, True, True),
        ({"mount": "/"}, True, False),
        ({"fstype": "swap"}, True, False),
        ({}, False, False),
    ],
)
def test_what_is_asked_of_the_guest(own, needs_login, freezes):
    assert (entry(own)["needs_login"], entry(own)["freeze"]) == (needs_login, freezes)


def documented(role):
    specs = yaml.safe_load((ROOT / f"roles/{role}/meta/argument_specs.yml").read_text())
    return specs["argument_specs"]["main"]["options"]


@pytest.mark.parametrize("role", ["provision", "release", "move", "snapshot", "cleanup"])
def test_ansible_doc_shows_every_variable_and_ansible_refuses_no_value(role):
    types = {name: option["type"] for name, option in documented(role).items()}
    assert types == {f"stowage_{name}": "raw" for name in VARIABLES[role]}


def test_ansible_doc_shows_every_key_of_an_entry():
    keys = documented("provision")["stowage_volumes"]["options"]
    assert keys.keys() == KEYS.keys()
    for kind, schedule in SCHEDULES.items():
        assert keys[kind]["options"].keys() == schedule["options"].keys()


def test_every_variable_in_the_manual_and_the_playbooks_is_known():
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("roles/**/*.*"), *ROOT.glob("playbooks/**/*.yml")]
    names = {name for page in pages for name in re.findall(r"\bstowage_[a-z_]*[a-z]\b", page.read_text())}
    assert "stowage_awx_scm_url" in names
    refuse_unknown(names)
