from datetime import timedelta

import pytest

from ansible_collections.stowage.openstack.plugins.module_utils._operations.attachment.module import OPERATION as ATTACH
from ansible_collections.stowage.openstack.plugins.module_utils._operations.boot import module as boot
from ansible_collections.stowage.openstack.plugins.module_utils._operations.boot import wish as boot_wish
from ansible_collections.stowage.openstack.plugins.module_utils._operations.cleanup.module import CLEANUP
from ansible_collections.stowage.openstack.plugins.module_utils._operations.volume.module import OPERATION as VOLUME
from ansible_collections.stowage.openstack.plugins.module_utils._option_types import duration
from ansible_collections.stowage.openstack.plugins.module_utils._options import Validator
from tests.unit.things import failure_of


def options(operation=VOLUME, **given):
    names_none = operation is VOLUME and given.keys().isdisjoint({"name", "volumes"})
    return Validator().validate(operation.spec, {"name": "v", **given} if names_none else given)


def sentence(*arguments, **given):
    failure = failure_of(options, *arguments, **given)
    return f"{failure.cause}; {failure.cure}"


@pytest.mark.parametrize(
    ("name", "typed", "meant"),
    [
        ("size", "10", 10),
        ("size", " 10\n", 10),
        ("size", "10G", 10),
        ("size", "2 GiB", 2),
        ("size", "1TB", 1024),
        ("size", "1.5t", 1536),
        ("size", "2048Mi", 2),
        ("size", 10.0, 10),
        ("size", "", None),
        ("description", "", ""),
        ("description", None, None),
        ("backup", None, None),
        ("cloud", '{"region_name": "r"}', {"region_name": "r"}),
        ("size", None, None),
        ("name", " db ", "db"),
        ("name", 2027, "2027"),
        ("is_protected", " Yes", True),
        ("is_protected", "no", False),
        ("is_protected", " ", None),
        ("state", "", "present"),
        ("state", "Absent ", "absent"),
        ("timeout", "", None),
        ("metadata", "a=1, b=2", {"a": "1", "b": "2"}),
        ("cloud", "", None),
    ],
)
def test_input_as_people_type_it(name, typed, meant):
    assert options(**{name: typed})[name] == meant


@pytest.mark.parametrize(
    "typed", ["a,b", " a , b ,", "a\r\nb\n", '["a", "b"]', ["a", " b"], [{"display_name": "a"}, {"name": "b"}]]
)
def test_lists_as_people_type_them(typed):
    assert [entry["name"] for entry in options(volumes=typed)["volumes"]] == ["a", "b"]


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"size": "512M"}, "whole number of GiB"),
        ({"size": "10 gigs"}, '`size` can\'t be "10 gigs"'),
        ({"size": "9" * 10**6}, '999..."'),
        ({"timeout": 10**400}, "`timeout` can't be that number"),
        ({"name": "x" * 10**6}, "shorten it to 255"),
        ({"name": 1.10}, "put it in quotes"),
        ({"name": " "}, "`name` is blank"),
        ({"backup": ""}, "`backup` is blank"),
        ({"volumes": " , "}, "`volumes[0].name` is blank"),
        ({"volumes": ["a", None]}, "`volumes[1].name` or `volumes[1].id` is missing"),
        ({"name": "v", "volumes": ["w"]}, "`name` and `volumes` exclude each other"),
        ({"image": "i", "volumes": [{"name": "v", "backup": "b"}]}, "`volumes[0].image` and `volumes[0].backup`"),
        ({"id": "db1-data"}, "give an id"),
        ({"metadata": '{"a":' * 10**5}, "give a mapping"),
        ({"timeout": 0}, "from 1 to"),
        ({"concurrency": 201}, "from 1 to 200"),
        ({"size": 1.5}, "size"),
        ({"size": True}, "`size` can't be true"),
        ({"name": ["a", "b"]}, "give one value"),
        ({"sise": 1}, "no option `sise`; the nearest is `size`"),
        ({"volumes": [{"name": "a", "sise": 1}]}, "`volumes[0].sise`"),
        ({"volumes": "['a', 'b']"}, "isn't JSON"),
        ({"volumes": ["v"] * 10_001}, "at most 10000"),
        ({"is_protected": "perhaps"}, "is_protected"),
        ({"state": "gone"}, "present, absent"),
    ],
)
def test_input_that_is_refused(given, words):
    assert words in sentence(**given)


def test_name_and_alias_that_differ_get_a_warning():
    validator = Validator()
    assert validator.validate(VOLUME.spec, {"display_name": "b", "name": "a"})["name"] == "b"
    assert "alias display_name" in validator.warnings[0]


@pytest.mark.parametrize(
    ("validator", "given", "is_taken"),
    [
        (Validator(), None, False),
        (Validator(is_check=True), None, True),
        (Validator(is_check=True), "", False),
        (Validator(is_check=True, is_null_blank=True), "", True),
        (Validator(is_null_blank=True), "", False),
    ],
)
def test_check_mode_takes_the_id_of_a_volume_that_is_yet_to_be_made(validator, given, is_taken):
    single, listed = {"server": "s", "volume": given}, {"server": "s", "attachments": [given]}
    if is_taken:
        assert validator.tidy(ATTACH.spec, single)["volume"] == ""
        assert validator.tidy(ATTACH.spec, listed)["attachments"] == [{"server": "s", "volume": ""}]
    else:
        assert all("volume`" in failure_of(validator.tidy, ATTACH.spec, each).cause for each in (single, listed))


def test_globs_are_not_taken_for_json():
    assert options(CLEANUP, name_pattern="[ab]*, c?")["name_pattern"] == ["[ab]*", "c?"]


def test_entries_take_the_top_level_as_defaults():
    own = {"name": "v", "size": "", "is_protected": False, "metadata": {"b": None}}
    (entry,) = options(size=1, is_protected=True, metadata={"a": 1, "b": 1}, volumes=[own])["volumes"]
    assert (entry["size"], entry["is_protected"], entry["metadata"]) == (1, False, {"a": "1", "b": None})


@pytest.mark.parametrize(
    "metadata", [{"stowage:mark": "x"}, {"readonly": "True"}, {"ключ": "x"}, {"": "x"}, {"a": "x" * 256}, {"a": ["x"]}]
)
def test_metadata_that_could_never_converge_is_refused(metadata):
    assert "metadata" in sentence(metadata=metadata)


@pytest.mark.parametrize(
    ("text", "hours"),
    [
        ("0s", 0),
        ("0", 0),
        ("90min", 1.5),
        ("24h", 24),
        ("7D", 168),
        ("7 days", 168),
        ("1.5d", 36),
        ("1w 1h", 169),
        ("30 minutes", 0.5),
    ],
)
def test_durations(text, hours):
    assert duration(options(CLEANUP, grace=text)["grace"]) == timedelta(hours=hours)


@pytest.mark.parametrize(
    "text", ["7", "1m", "1M", "1mo", "1y", "5ms", "-1d", "d", "1,5d", "1h30", "999999w", "1" * 10**5]
)
def test_durations_that_could_be_read_two_ways(text):
    assert "`grace`" in sentence(CLEANUP, grace=text)


def nics(given):
    wish = boot_wish.wish_from(options(boot.OPERATION, name="s", flavor="f", image="i", nics=given))
    return wish.nics and [(nic.noun, nic.name_or_id, nic.address, nic.tag) for nic in wish.nics]


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("", None),
        ([], ()),
        ([{"net-name": "a", "v4-fixed-ip": "192.0.2.1", "tag": ""}], [("network", "a", "192.0.2.1", None)]),
        ("net-id=a, tag=t,port-name=b", [("network", "a", None, "t"), ("port", "b", None, None)]),
    ],
)
def test_nics(given, meant):
    assert nics(given) == meant


@pytest.mark.parametrize("given", [["private"], [{"net-id": "a", "port-id": "b"}], [{"tag": "t"}], [5]])
def test_nics_that_are_refused(given):
    assert "`nics[0]`" in failure_of(nics, given).cause
