"""The role `restore` on raw volumes. tests/production and tests/guest/production judge it by the data."""

import pytest

from tests.integration.fleets import attached, holders, lines, listed, messages

NIGHTLY = {"series": "nightly", "keep": 2}
DATABASE = [{"name": name, "size": 1, "snapshot": NIGHTLY} for name in ("data", "log")]
BOTH = "data, log"


@pytest.fixture
def db(project, role):
    """A server with two volumes, and one set of snapshots of them."""
    server = project.server("db")
    attached(project, "data", server, description="kept", metadata={"owner": "me"}, volume_type="fast")
    attached(project, "log", server)
    role("snapshot", {"db": DATABASE})
    return server


def named(project):
    return {volume["name"]: volume for volume in project.volumes()}


def ids(project, kind):
    return {copy["id"] for copy in listed(project, kind)}


def sources(project, *names):
    return {named(project)[name]["snapshot_id"] for name in names}


def test_a_rollback_keeps_the_names_and_the_old_volumes(project, role, db):
    before, first_set = named(project), ids(project, "snapshots")
    for snapshot_id in first_set:
        project.age(snapshot_id, days=1)
    role("snapshot", {"db": DATABASE})

    preview = role("restore", {"db": DATABASE}, check=True, only=BOTH, restore_at="12h")
    assert not project.writes
    assert "would restore data, log to 20" in lines(preview)[0]

    finished = role("restore", {"db": DATABASE}, only=BOTH, restore_at="12h")
    after, retired = named(project), {f"{name}~replaced-{each['id'][:8]}" for name, each in before.items()}
    assert holders(project) == {"data": {db}, "log": {db}} | {name: set() for name in retired}
    assert sources(project, "data", "log") == first_set
    data = after["data"]
    assert (data["description"], data["metadata"]["owner"], data["volume_type"]) == ("kept", "me", "fast")
    assert all(f"as {name}" in lines(finished)[0] for name in retired)

    again = role("restore", {"db": DATABASE}, only=BOTH, restore_at="12h")
    assert not project.writes
    assert "stowage_restore_again" in lines(again)[0]
    role("restore", {"db": DATABASE}, only=BOTH, restore_at="12h", restore_again="yes")
    assert len(project.volumes()) == 6
    assert named(project)["data"]["id"] != data["id"]


def test_a_volume_that_was_restored_alone_is_restored_again_with_the_others(project, role, db):
    role("restore", {"db": DATABASE}, only="data")
    written_since = named(project)["data"]["id"]
    role("restore", {"db": DATABASE}, only=BOTH)
    assert named(project)["data"]["id"] != written_since


def test_a_series_follows_its_volume_through_a_restore(project, role, stowage):
    entries = [{"name": "data", "size": 1, "backup": NIGHTLY}]
    attached(project, "data", project.server("db"))
    taken = []
    for night in range(4):
        if night == 2:
            role("restore", {"db": entries}, only="data")
        finished = role("snapshot", {"db": entries})
        taken += ids(project, "backups") - set(taken)
        assert ids(project, "backups") == set(taken[-2:])
        assert ("pruned backup nightly-" in lines(finished)[0]) == (night >= 2)
        found = stowage.volume_backup_info(volume="data")["volume_backups"]
        assert [backup["id"] for backup in found] == taken[::-1][:2]


def test_a_blank_namesake_neither_prunes_nor_hides_the_backups_of_a_lost_volume(project, role, stowage):
    entries = [{"name": "data", "size": 1, "backup": {"series": "nightly", "keep": 1}}]
    project.server("db")
    lost = project.volume("data", volume_type="slow")
    role("snapshot", {"db": entries})
    (backup_id,) = ids(project, "backups")
    stowage.volume(name="data", state="absent")
    assert [each["id"] for each in stowage.volume_backup_info(volume="data")["volume_backups"]] == [backup_id]

    assert f"({lost}) left backups" in " ".join(role("provision", {"db": entries}).output.split())
    role("snapshot", {"db": entries})
    assert backup_id in ids(project, "backups")
    refused = role("restore", {"db": entries}, only="data", ok=False)
    assert f"{lost} until 20" in messages(refused)["db"]
    assert not project.writes

    role("restore", {"db": entries}, only="data", restore_sources={"data": lost})
    assert named(project)["data"]["metadata"]["src_backup_id"] == backup_id


def test_staging_is_refreshed_and_never_prunes_production(project, role, db):
    staging = {"staging": [{"name": "copy", "snapshot": {"series": "nightly", "keep": 1}}]}
    server = project.server("staging")
    role("restore", staging, only="copy", restore_sources="copy=data")
    first = sources(project, "copy")
    role("snapshot", {"db": DATABASE})
    role("restore", staging, only="copy", restore_sources="copy=data")
    assert sources(project, "copy") - first
    assert holders(project)["copy"] == {server}
    production = ids(project, "snapshots")
    role("snapshot", staging)
    assert ids(project, "snapshots") > production


def test_what_can_be_foreseen_is_refused_with_the_sets_that_there_are(project, role, stowage, db):
    attached(project, "extra", db)
    stowage.volume_snapshot(volume="extra", name="alone", force=True)
    attached(project, "taken", project.server("other"))
    stowage.volume_snapshot(volume="taken", name="alone", force=True)
    project.quota(volumes=5)
    cases = {
        "or before; choose one of the sets": ("data", {}, {"restore_at": "2020-01-01"}),
        "no set has a good copy of each": ("data, extra", {}, {}),
        "no good backup": ("data", {}, {"restore_using": "Backup"}),
        'in the series "weekly"': ("data", {}, {"restore_series": "weekly"}),
        "needs 2 more volumes": (BOTH, {}, {}),
        "a snapshot can't leave its own": ("data", {"availability_zone": "remote"}, {}),
        'held by server "other"': ("taken", {}, {}),
    }
    hosts = {}
    for number, (only, keys, variables) in enumerate(cases.values()):
        entries = [{"name": name, **keys} for name in only.split(", ")]
        hosts[f"case{number}"] = {"stowage_server": "db", "stowage_volumes": entries, "stowage_only": only}
        hosts[f"case{number}"] |= {f"stowage_{name}": value for name, value in variables.items()}
    # Each host is a run of its own under this strategy.
    said = messages(role("restore", hosts, ok=False, env={"ANSIBLE_STRATEGY": "free"}))
    assert not project.writes
    for host, words in zip(hosts, cases, strict=True):
        assert words in said[host]
        assert "The sets are of 20" in said[host]


def test_an_incomplete_set_is_passed_over_with_a_warning(project, role, db):
    whole = ids(project, "snapshots")
    role("snapshot", {"db": DATABASE}, only="data")
    finished = role("restore", {"db": DATABASE}, only=BOTH)
    assert sources(project, "data", "log") == whole
    assert "is newer, but has no good copy of log" in " ".join(finished.output.split())


def test_an_unfinished_restore_is_not_abandoned_for_a_newer_set(project, role, db):
    first = ids(project, "snapshots")
    project.inject(method="DELETE", path="os-volume_attachments", status=403)
    failed = role("restore", {"db": DATABASE}, only=BOTH, ok=False)
    assert "filled a new data from snapshot nightly-" in failed.failed[0]["result"]["actions"][0]
    project.heal()
    role("snapshot", {"db": DATABASE})
    message = messages(role("restore", {"db": DATABASE}, only=BOTH, ok=False))["db"]
    moment = message.partition("the set of ")[2].split()[0]
    role("restore", {"db": DATABASE}, only=BOTH, restore_at=moment)
    assert sources(project, "data", "log") == first
    assert len(project.volumes()) == 4


def test_a_failed_fill_leaves_the_old_volume_in_service_and_is_tried_again(project, role):
    entries, server = [{"name": "data", "backup": NIGHTLY}], project.server("db")
    old = attached(project, "data", server)
    role("snapshot", {"db": entries})
    project.knobs(restore_fail=1)
    role("restore", {"db": entries}, only="data", ok=False)
    assert (named(project)["data"]["id"], holders(project)["data"]) == (old, {server})
    role("restore", {"db": entries}, only="data")
    assert holders(project) == {"data": {server}, f"data~replaced-{old[:8]}": set()}


def test_a_volume_in_error_is_replaced_by_a_copy_of_the_first_release(project, role):
    server, old = project.server("db"), project.volume("data")
    body = {"volume_id": old, "name": "nightly-20270101T030000Z", "metadata": {"stowage:series": "nightly"}}
    snapshot_id = project.api.post("volume", "/snapshots", json={"snapshot": body})["snapshot"]["id"]
    project.until(lambda: listed(project, "snapshots")[0]["status"] == "available")
    project.set_status(old, "error")
    role("restore", {"db": ["data"]}, only="data")
    assert (sources(project, "data"), holders(project)["data"]) == ({snapshot_id}, {server})
