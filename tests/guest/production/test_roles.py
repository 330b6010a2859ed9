"""The cases that take the roles, because they are about the cloud and a guest together."""

import os
import signal
import threading
from contextlib import contextmanager

import pytest
import yaml

from tests.integration.fleets import lines, listed, messages
from tools.ansible_run import run_playbook, start_playbook

TAKING = {"method": "POST", "path": "/snapshots$"}
NIGHTLY = {"name": "ledger", "size": 1, "mount": "/srv/ledger", "snapshot": {"series": "nightly", "keep": 1}}


def snapshots(cluster):
    ledger_id = cluster.volume_id("ledger")
    return [each for each in listed(cluster.project, "snapshots") if each["volume_id"] == ledger_id]


def members(cluster):
    return {each["id"] for each in snapshots(cluster) if each["metadata"].get("stowage:series") == "nightly"}


@contextmanager
def sshd_down(guest):
    """Yields the inventory's variables for a new login. The test's own login goes on."""
    guest.sh("systemctl stop ssh")
    try:
        yield {"ansible_ssh_args": f"-oControlPath=none {guest.machine.variables['ansible_ssh_args']}"}
    finally:
        guest.sh("systemctl start ssh")


def run(cluster, playbook, hosts, /, ok=True, **variables):
    """`hosts` has more variables for each host."""
    inventory = cluster.inventory()
    for name, more in hosts.items():
        inventory["all"]["hosts"][name] |= more
    extra_vars = {f"stowage_{name}": value for name, value in variables.items()}
    return run_playbook(
        cluster.project, f"stowage.openstack.{playbook}", inventory=inventory, extra_vars=extra_vars, ok=ok
    )


@pytest.fixture(scope="module")
def ledger(running_cluster, db2):
    """It has one good snapshot."""
    running_cluster.run("provision", "db2", [NIGHTLY])
    running_cluster.run("snapshot", "db2", [NIGHTLY])
    return db2


def test_nothing_is_pulled_from_a_running_server_that_cannot_be_asked(cluster, db1, db2):
    db1.attach("unasked", "mkfs.ext4 -q $disk; mkdir /srv/unasked; mount $disk /srv/unasked")
    written, raw = db1.fill("/srv/unasked"), {"stowage_volumes": [{"name": "unasked"}]}
    with sshd_down(db1) as login:
        hosts = {"db1": raw | login, "db2": raw}
        moved = run(cluster, "move", hosts, ok=False, hosts="db2", only="unasked", move_from="db1")
        released = run(cluster, "release", hosts, ok=False, hosts="db1", only="unasked")
    assert "Can't reach db1" in messages(moved)["db2"]
    assert "Can't reach db1" in messages(released)["db1"]
    assert cluster.holders("unasked") == ["db1"]
    assert db1.checksum("/srv/unasked") == written


def test_a_partition_moves_only_to_a_host_that_can_mount_it(cluster, db1, db2):
    script = """echo , | sfdisk -q --lock $disk; udevadm settle; mkfs.xfs -q $disk-part1
    mkdir /srv/moving; mount -o noexec $disk-part1 /srv/moving"""
    db1.attach("moving", script)
    written, entry = db1.fill("/srv/moving"), {"name": "moving", "mount": "/srv/moving"}
    cluster.project.calls.clear()
    refused = cluster.run("move", "db2", [entry | {"fstype": "ext4"}], only="moving", move_from="db1", ok=False)
    assert "its partition 1 holds xfs, not ext4" in messages(refused)["db2"]
    assert not cluster.project.writes
    assert db1.checksum("/srv/moving") == written

    cluster.run("move", "db2", [entry], only="moving", move_from="db1")
    assert db2.checksum("/srv/moving") == written
    assert "noexec" in db2.options("/srv/moving")


def test_a_snapshot_that_a_killed_run_left_is_no_member_of_its_series(cluster, ledger):
    good, asked, is_thawed = members(cluster), threading.Event(), threading.Event()
    cluster.project.inject(**TAKING, times=1, before=lambda: asked.set() or is_thawed.wait(60))
    variables = {"stowage_hosts": "db2", "stowage_snapshot_freeze_timeout": 4}
    options = {"inventory": cluster.inventory(db2=[NIGHTLY]), "extra_vars": variables}
    with start_playbook(cluster.project, "stowage.openstack.snapshot", **options) as started:
        assert asked.wait(120)
        os.killpg(started.process.pid, signal.SIGKILL)
    ledger.fill("/srv/ledger")  # it waits for the thaw
    is_thawed.set()
    (late,) = cluster.project.until(lambda: [each for each in snapshots(cluster) if each["id"] not in good])
    assert "stowage:unconfirmed" in late["metadata"]
    assert len(good) == 1
    assert members(cluster) == good


def test_a_snapshot_is_kept_when_the_guest_agent_ends_the_freeze(cluster, ledger):
    before, written = members(cluster), ledger.fill("/srv/ledger")
    ledger.sh("cp /bin/sleep /opt/qemu-ga; systemd-run --unit=agent -p Type=exec /opt/qemu-ga infinity")
    cluster.project.inject(**TAKING, times=1, after=lambda: ledger.sh("fsfreeze --unfreeze /srv/ledger"))
    cluster.run("snapshot", "db2", [NIGHTLY])
    ledger.sh("systemctl stop agent")
    (snapshot_id,) = members(cluster) - before
    copy = {"name": "ledger-copy", "mount": "/srv/ledger-copy", "snapshot": snapshot_id}
    cluster.run("provision", "db2", [copy])
    assert ledger.checksum("/srv/ledger-copy") == written


def test_a_snapshot_of_a_volume_that_should_be_mounted_and_is_not_gives_a_warning(cluster, db2):
    db2.attach("forgotten", "mkfs.ext4 -q $disk")
    entry = {"name": "forgotten", "mount": "/srv/forgotten", "snapshot": {"series": "weekly"}}
    assert "should be mounted on db2, but isn't" in " ".join(cluster.run("snapshot", "db2", [entry]).output.split())


def test_a_shared_volume_is_mounted_on_one_host_only(cluster, db1, db2):
    first = db1.attach(
        "shared", "mkfs.ext4 -q $disk; mkdir /srv/shared; mount $disk /srv/shared", volume_type="multiattach"
    )
    written = db1.fill("/srv/shared")
    entry = {"name": "shared", "mount": "/srv/shared", "mount_shared": True}
    assert '"db1" has it mounted' in messages(cluster.run("provision", "db2", [entry], ok=False))["db2"]

    db1.release(first)
    cluster.run("provision", "db2", [entry])
    assert db2.checksum("/srv/shared") == written
    db2.release(first)


def test_a_clone_that_could_come_up_as_its_source_is_detached_again(cluster, db2):
    entry = {"name": "rescue", "source_volume": "db2-root", "mount": "/srv/rescue"}
    refused = cluster.run("provision", "db2", [entry], ok=False)
    assert "LABEL=root on /" in messages(refused)["db2"]
    assert cluster.holders("rescue") == []


def test_what_adopt_writes_leaves_nothing_to_do(cluster, db1, db2, tmp_path):
    """It also takes in all that the other tests have left on both hosts."""
    script = """mkfs.ext4 -q -L old $disk 500M; udevadm settle; mkdir /srv/old
    echo 'LABEL=old /srv/old ext4 noexec 0 2' >> /etc/fstab; mount /srv/old"""
    db2.attach("old", script)
    state = "cat /etc/fstab; findmnt -rnt ext3,ext4,xfs -o TARGET,SOURCE,OPTIONS,SIZE"
    before = [db1.sh(state), db2.sh(state)]
    run(cluster, "adopt", {}, adopt_dir=str(tmp_path))
    hosts = {name: yaml.safe_load((tmp_path / name / "stowage.yml").read_text()) for name in ("db1", "db2")}
    entries = {entry["name"]: entry for entry in hosts["db2"]["stowage_volumes"]}
    kept = {"mount": "/srv/old", "mount_options": ["noexec"], "leave_as_found": True, "grow_filesystem": False}
    assert kept.items() <= entries["old"].items()
    assert entries["db2-root"]["mount"] == "/"

    run(cluster, "plan", hosts, plan_fail_on_drift=True)
    provisioned = run(cluster, "provision", hosts)
    assert not provisioned.changed, lines(provisioned)
    assert [db1.sh(state), db2.sh(state)] == before
