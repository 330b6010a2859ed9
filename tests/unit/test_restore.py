"""Choosing the set for a restore, and what the new volumes are to be."""

from datetime import timedelta

import pytest

from ansible_collections.stowage.openstack.plugins.module_utils._cloud.records import Backup, Snapshot
from ansible_collections.stowage.openstack.plugins.module_utils._errors import Failure
from ansible_collections.stowage.openstack.plugins.module_utils._operations.restore import moment, names, plan, sets
from ansible_collections.stowage.openstack.plugins.module_utils._operations.restore.slots import Slot
from tests.unit.things import NOW, ago, failure_of, id_of, volume


def taken(of, days, kind=Snapshot, status="available", size=10, **keys):
    metadata = {f"stowage:{key}": value for key, value in ({"series": "nightly", "set": str(days)} | keys).items()}
    fields = {"id": f"{kind.noun} {of} {days}", "status": status, "created_at": ago(days=days), "size": size}
    return kind(fields | {"volume_id": id_of(of), "metadata": metadata})


def chosen(data, log=None, days=0, zone=None, **criteria):
    histories = {
        name: sets.History(name, copies, zone=zone, zones={id_of(name): "nova"})
        for name, copies in (("data", data), ("log", log))
        if copies is not None
    }
    try:
        copy_set, _newer = sets.choose_set(histories, sets.Criteria(NOW - timedelta(days), **criteria))
    except Failure as failure:
        return failure.code.name.lower()
    return ", ".join(plan.Target(name, {}, Slot(), each).copy_in(copy_set).id for name, each in histories.items())


HEIR = {f"replaces:{id_of('lost')}": id_of("data")}


@pytest.mark.parametrize(
    ("arguments", "outcome"),
    [
        ({"data": [taken("data", 2), taken("data", 1)]}, "snapshot data 1"),
        ({"data": [taken("data", 2), taken("data", 1)], "days": 1}, "snapshot data 1"),
        ({"data": [taken("data", 2), taken("data", 1)], "days": 1.001}, "snapshot data 2"),
        ({"data": [taken("data", 1)], "days": 2}, "not_found"),
        ({"data": [taken("data", 1, Backup), taken("data", 1)]}, "snapshot data 1"),
        ({"data": [taken("data", 1, Backup, set="z"), taken("data", 1, set="a")]}, "snapshot data 1"),
        ({"data": [taken("data", 2, Backup), taken("data", 1)], "using": "backup"}, "backup data 2"),
        ({"data": [taken("data", 1, Backup), taken("data", 1)], "zone": "remote"}, "backup data 1"),
        ({"data": [taken("data", 1)], "zone": "remote"}, "not_found"),
        ({"data": [taken("data", 7, series="weekly"), taken("data", 1)], "series": "weekly"}, "snapshot data 7"),
        ({"data": [taken("data", 2), taken("data", 1, status="error")]}, "snapshot data 2"),
        ({"data": [taken("data", 2), taken("data", 1, unconfirmed="nightly")]}, "snapshot data 2"),
        ({"data": [taken("data", 2), taken("data", 1, series="stowage-backup-source")]}, "snapshot data 2"),
        ({"data": [taken("data", 2), taken("data", 1)], "log": [taken("log", 2)]}, "snapshot data 2, snapshot log 2"),
        ({"data": [taken("data", 1)], "log": [taken("log", 1, Backup)]}, "snapshot data 1, backup log 1"),
        ({"data": [taken("data", 1)], "log": [taken("log", 1, set="another run")]}, "incomplete_set"),
        ({"data": [taken("data", 1)], "log": []}, "not_found"),
        ({"data": [taken("lost", 2, Backup), taken("data", 1)]}, "ambiguous_name"),
        ({"data": [taken("lost", 2, Backup), taken("data", 1)], "days": 2}, "backup lost 2"),
        ({"data": [taken("lost", 2, Backup), taken("data", 1, **HEIR)]}, "snapshot data 1"),
    ],
)
def test_choice(arguments, outcome):
    assert chosen(**arguments) == outcome


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2026-12-30 03:00:05", "2026-12-30T03:00:05Z"),
        ("2026-12-30T03:00:05.123456", "2026-12-30T03:00:05Z"),
        (" 2026-12-30 3:00 utc ", "2026-12-30T03:00:59Z"),
        ("2026-12-30 03:00:00+02:00", "2026-12-30T01:00:00Z"),
        ("2026-12-30", "2026-12-30T23:59:59Z"),
        (20261230, "2026-12-30T23:59:59Z"),
        ("my-nightly-20261230T030000Z", "2026-12-30T03:00:00Z"),
        ("Yesterday", "2026-12-31T23:59:59Z"),
        ("36 hours ago", "2026-12-30T12:00:00Z"),
    ],
)
def test_a_time_as_people_type_it(typed, meant):
    assert moment.shown(moment.moment_from(moment.moment_text(typed), NOW)) == meant


@pytest.mark.parametrize("typed", ["01/02/2027", "2027-13-01", "03:00", "7", "1m", "0001-01-01 00:00+01:00", "soon"])
def test_a_time_that_is_unclear(typed):
    with pytest.raises(ValueError, match="give a time in UTC"):
        moment.moment_text(typed)


def test_a_time_in_the_future():
    assert "in the future" in failure_of(moment.moment_from, "2072-01-01", NOW).cause


@pytest.mark.parametrize(
    ("asked", "old", "outcome"),
    [
        (20, None, (20, None)),
        (None, None, (16, None)),
        (None, volume(size=30), (30, None)),
        (None, volume(size=5), (16, None)),
        (10, None, (16, "10:16")),
        (10, volume(size=16, metadata={"stowage:rounded": "10:16"}), (16, "10:16")),
        (10, volume(size=10), "cannot_shrink"),
        (5, None, "cannot_shrink"),
    ],
)
def test_the_size_for_a_copy_of_16_gib(asked, old, outcome):
    target = plan.Target("data", {"size": asked} if asked else {}, Slot(old), sets.History("data", []))
    try:
        options = plan.new_volume_options(target, taken("data", 1, size=16))
        found = options["size"], options["metadata"].get("stowage:rounded")
    except Failure as failure:
        found = failure.code.name.lower()
    assert found == outcome


def test_long_names_stay_apart_and_fit():
    first, second = "x" * 254 + "a", "x" * 254 + "b"
    for name_for in (lambda name: names.staging_name(name, "0" * 12), lambda name: names.retired_name(name, id_of(1))):
        assert name_for(first) != name_for(second)
        assert len(name_for(first)) <= 255
