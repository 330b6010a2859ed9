"""The roles `restore` and `verify`, judged by the bytes."""

import os
import signal
import threading

import pytest

from tests.integration.fleets import NO_LOGIN, attached, holders, listed, messages
from tests.production.data import scribble
from tools.ansible_run import start_playbook

NAMES = ("data", "log")
BOTH = "data, log"


def entries(**keys):
    return [{"name": name, "size": 1, **NO_LOGIN, **keys} for name in NAMES]


def checksums(project):
    return {name: project.checksum(project.volumes(name)[0]["id"]) for name in NAMES}


def write(project, seed):
    return {name: scribble(project, project.volumes(name)[0]["id"], f"{name} {seed}") for name in NAMES}


def test_a_lost_host_is_rebuilt_as_of_a_chosen_night_in_another_zone(project, role, stowage, store):
    described, server = entries(backup={"series": "nightly", "is_incremental": True}), project.server("db")
    for name in NAMES:
        attached(project, name, server, volume_type="slow")
    nights = []
    for night in range(3):
        nights.append(write(project, night))
        role("snapshot", {"db": described})
    second = sorted({backup["name"] for backup in listed(project, "backups")})[1]
    project.delete_server(server)
    project.until(lambda: not any(volume["attachments"] for volume in project.volumes()))
    stowage.volume(volumes=NAMES, state="absent")

    server = project.server("db")
    elsewhere = [entry | {"availability_zone": "remote", "size": 2} for entry in described]
    role("restore", {"db": elsewhere}, only=BOTH, restore_at=second)
    assert checksums(project) == nights[1]
    assert holders(project) == {name: {server} for name in NAMES}
    shapes = {(each["availability_zone"], each["volume_type"], each["size"]) for each in project.volumes()}
    assert shapes == {("remote", "slow", 2)}


@pytest.mark.parametrize(
    ("kind", "path", "skip"), [("snapshot", "^/volume/v3/volumes/[^/]*$", 2), ("backup", "/volumes$", 1)]
)
def test_a_killed_restore_is_finished_by_a_rerun(project, role, kind, path, skip):
    """The simulation kills it at every write. Here it dies when no volume has the names, or in the middle of a fill."""
    described, server = entries(**{kind: {"series": "nightly"}}), project.server("db")
    old = {name: attached(project, name, server) for name in NAMES}
    good = write(project, "good")
    role("snapshot", {"db": described})
    bad = write(project, "bad")

    is_due, is_dead = threading.Event(), threading.Event()
    method = "PUT" if kind == "snapshot" else "POST"
    project.inject(method=method, path=path, skip=skip, status=503, before=lambda: is_due.set() or is_dead.wait(60))
    inventory = {"all": {"hosts": {"db": {"stowage_volumes": described, "stowage_only": BOTH}}}}
    with start_playbook(project, "stowage.openstack.restore", inventory=inventory) as started:
        assert is_due.wait(120)
        project.until(lambda: not any("stowage:claim" in volume["metadata"] for volume in project.volumes()))
        os.killpg(started.process.pid, signal.SIGKILL)
    is_dead.set()
    project.heal()

    role("restore", {"db": described}, only=BOTH)
    assert checksums(project) == good
    assert {name: project.checksum(volume_id) for name, volume_id in old.items()} == bad
    assert len(project.volumes()) == 4


def test_verify_fails_for_a_backup_whose_data_is_gone(project, role, store):
    described = entries(backup={"series": "nightly"})
    project.server("db")
    volume_ids = {project.volume(name) for name in NAMES}
    write(project, 0)
    role("snapshot", {"db": described})
    backups = {backup["metadata"]["stowage:volume"]: backup for backup in listed(project, "backups")}
    project.remove_data_of(backups["log"])

    assert 'of "log"' in messages(role("verify", {"db": described}, ok=False))["db"]
    assert {volume["id"] for volume in project.volumes()} == volume_ids
    passed = [backup["id"] for backup in listed(project, "backups") if "stowage:verified" in backup["metadata"]]
    assert passed == [backups["data"]["id"]]
