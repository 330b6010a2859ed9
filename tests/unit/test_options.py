from datetime import timedelta

import pytest

from ansible_collections.stowage.openstack.plugins.module_utils._operations.boot import main as boot
from ansible_collections.stowage.openstack.plugins.module_utils._operations.boot import wish as boot_wish
from ansible_collections.stowage.openstack.plugins.module_utils._operations.cleanup.main import CLEANUP
from ansible_collections.stowage.openstack.plugins.module_utils._operations.volume.main import OPERATION as VOLUME
from ansible_collections.stowage.openstack.plugins.module_utils._operations.volume.wish import ITEM
from ansible_collections.stowage.openstack.plugins.module_utils._options import (
    check_common,
    duration_of,
    entries_of,
    metadata_of,
    secrets_in,
)
from ansible_collections.stowage.openstack.plugins.plugin_utils._arguments import read_arguments
from tests.unit.things import failure_of


def options(operation=VOLUME, **given):
    return read_arguments(operation, given)[1]


@pytest.mark.parametrize(
    ("name", "typed", "meant"),
    [
        ("size", "10", 10),
        ("size", " 10\n", 10),
        ("size", "", None),
        ("size", None, None),
        ("name", " db ", "db"),
        ("name", 2027, "2027"),
        ("is_protected", " Yes", True),
        ("is_protected", "no", False),
        ("is_protected", " ", None),
        ("state", "", "present"),
        ("state", "absent ", "absent"),
        ("timeout", "", None),
        ("metadata", "a=1, b=2", {"a": "1", "b": "2"}),
        ("cloud", "", None),
        ("volumes", "", None),
    ],
)
def test_input_as_people_type_it(name, typed, meant):
    assert options(**{name: typed})[name] == meant


@pytest.mark.parametrize(
    "typed", ["a,b", " a , b ,", "a\r\nb\n", '["a", "b"]', ["a", " b", ""], [{"display_name": "a"}, {"name": "b"}]]
)
def test_lists_as_people_type_them(typed):
    assert [entry["name"] for entry in options(volumes=typed)["volumes"]] == ["a", "b"]


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"size": "10G"}, "size"),
        ({"size": 1.5}, "size"),
        ({"size": True}, "`size` takes a number"),
        ({"name": ["a", "b"]}, "`name` takes one value"),
        ({"sise": 1}, "no option sise"),
        ({"volumes": [{"name": "a", "sise": 1}]}, "sise"),
        ({"volumes": "['a', 'b']"}, "isn't JSON"),
        ({"volumes": ["v"] * 10_001}, "at most 10000"),
        ({"is_protected": "perhaps"}, "is_protected"),
        ({"state": "gone"}, "present, absent"),
    ],
)
def test_input_that_is_refused(given, words):
    failure = failure_of(options, **given)
    assert words in f"{failure.cause}; {failure.cure}"


@pytest.mark.parametrize("given", [{"timeout": 0}, {"concurrency": 0}, {"concurrency": 201}, {"api_timeout": -1}])
def test_limits(given):
    assert next(iter(given)) in failure_of(check_common, options(**given)).cause


def test_blank_scope_is_empty_rather_than_unset():
    given = options(CLEANUP, volumes=None, name_pattern=" ", metadata="", kinds="")
    assert [given[name] for name in ("volumes", "name_pattern", "metadata", "kinds")] == [[], [], {}, None]
    assert options(CLEANUP, name_pattern="[ab]*, c?")["name_pattern"] == ["[ab]*", "c?"]


def test_entries_take_the_top_level_as_defaults():
    given = options(
        size=1,
        is_protected=True,
        metadata={"a": 1, "b": 1},
        volumes=[{"name": "v", "size": "", "is_protected": False, "metadata": {"b": None}}],
    )
    (entry,) = entries_of(given, ITEM, "volumes", "name")
    assert (entry["size"], entry["is_protected"], entry["metadata"]) == (1, False, {"a": 1, "b": None})
    assert "exclude" in failure_of(entries_of, options(name="v", volumes=["w"]), ITEM, "volumes", "name").cause


@pytest.mark.parametrize(
    "metadata", [{"stowage:mark": "x"}, {"readonly": "True"}, {"ключ": "x"}, {"": "x"}, {"a": "x" * 256}, {"a": ["x"]}]
)
def test_metadata_that_could_never_converge_is_refused(metadata):
    assert "metadata" in failure_of(metadata_of, metadata).cause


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
    assert duration_of({"grace": text}, "grace") == timedelta(hours=hours)


@pytest.mark.parametrize(
    "text", ["7", "1m", "1M", "1mo", "1y", "5ms", "-1d", "d", "1,5d", "1h30", "999999w", "1" * 10**5]
)
def test_durations_that_could_be_read_two_ways(text):
    assert "`grace`" in failure_of(duration_of, {"grace": text}, "grace").cause


def test_only_secrets_are_secret():
    auth = {"auth_url": "u", "username": "admin", "project_name": "p", "user_domain_id": "default", "password": 1234}
    cloud = {"region_name": "r", "token": "t", "auth": {"application_credential_secret": "s", "novel_key": "n"}}
    assert secrets_in({"auth": auth, "cloud": cloud, "client_key": "k"}) == {"1234", "t", "s", "n", "k"}


def nics(given):
    wish = boot_wish.wish_from(options(boot.OPERATION, name="s", flavor="f", image="i", nics=given), is_check=False)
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
    assert "`nics`" in failure_of(nics, given).cause
