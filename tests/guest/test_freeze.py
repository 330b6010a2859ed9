"""The role `snapshot` holds writers back while the cloud copies, and always lets them go."""

import os
import shutil
import signal
import subprocess
import threading

import pytest

from tools.ansible_run import start_playbook

MOUNTS = ("/srv/tables", "/srv/journal")
VOLUMES = [
    {"name": "tables", "size": 1, "mount": MOUNTS[0], "snapshot": {"series": "nightly", "keep": 1}},
    {"name": "journal", "size": 1, "mount": MOUNTS[1], "fstype": "xfs", "backup": {"series": "nightly"}},
]
TAKING = {"method": "POST", "path": "/snapshots$"}


@pytest.fixture(scope="module")
def db1(running_cluster):
    running_cluster.run("provision", "db1", VOLUMES)
    return running_cluster["db1"]


def frozen(machine):
    """The mounts where a writer ends up waiting for a thaw."""
    script = f"""
    for mount in {" ".join(MOUNTS)}; do
      done=$(mktemp -u)
      (echo > $mount/probe; touch $done) >/dev/null 2>&1 &
      until [ -e $done ]; do
        if grep -qs percpu_rwsem_wait /proc/$!/wchan; then echo $mount; break; fi
      done
    done"""
    return tuple(machine.sh(script).split())


def snapshot_ids(project):
    return {snapshot["id"] for snapshot in project.api.get("volume", "/snapshots")["snapshots"]}


def test_the_cloud_copies_flushed_filesystems_that_are_frozen_together(cluster, db1, tmp_path):
    seen, earlier = {}, snapshot_ids(cluster.project)

    def copy_as_the_cloud_would():
        seen["at the snapshot"] = frozen(db1)
        subprocess.run(["cp", "--sparse=always", cluster.file(cluster.volume_id("tables")), tmp_path / "copy"])

    cluster.project.inject(**TAKING, times=1, before=copy_as_the_cloud_would)
    cluster.project.inject(method="POST", path="/backups$", before=lambda: seen.update({"at the backup": frozen(db1)}))
    db1.sh("echo unflushed > /srv/tables/row")
    cluster.run("snapshot", "db1", VOLUMES)
    assert seen == {"at the snapshot": MOUNTS, "at the backup": ()}

    # debugfs doesn't replay the journal, so this shows a filesystem at rest.
    debugfs = shutil.which("debugfs", path=f"{os.environ['PATH']}:/usr/sbin:/sbin")
    assert subprocess.check_output([debugfs, "-R", "cat /row", tmp_path / "copy"], text=True) == "unflushed\n"
    assert len(snapshot_ids(cluster.project) - earlier) == 1  # the one for the backup is gone


def test_a_refused_snapshot_thaws_at_once(cluster, db1):
    cluster.project.inject(**TAKING, status=403)
    cluster.run("snapshot", "db1", VOLUMES, snapshot_freeze_timeout=600, ok=False)
    assert frozen(db1) == ()


def test_the_host_thaws_by_itself_when_the_controller_is_killed(cluster, db1):
    asked = threading.Event()
    cluster.project.inject(**TAKING, before=asked.set, status=503)
    variables = {"stowage_hosts": "db1", "stowage_snapshot_freeze_timeout": 20}
    options = {"inventory": cluster.inventory(db1=VOLUMES), "extra_vars": variables}
    with start_playbook(cluster.project, "stowage.openstack.snapshot", **options) as started:
        assert asked.wait(120)
        os.killpg(started.process.pid, signal.SIGKILL)
    db1.hang_up()
    assert frozen(db1) == MOUNTS
    cluster.project.until(lambda: frozen(db1) == ())


def test_snapshots_that_outlast_the_freeze_are_not_kept(cluster, db1):
    cluster.run("snapshot", "db1", VOLUMES[:1])
    before = snapshot_ids(cluster.project)
    cluster.project.inject(**TAKING, before=lambda: db1.sh("touch /srv/tables/after-the-thaw"))
    lapsed = cluster.run("snapshot", "db1", VOLUMES[:1], snapshot_freeze_timeout="3", ok=False)
    assert "raise stowage_snapshot_freeze_timeout" in lapsed.output
    assert snapshot_ids(cluster.project) == before


def test_a_freeze_by_something_else_is_left_alone_and_ours_undone(cluster, db1):
    db1.sh("fsfreeze --freeze /srv/tables")
    try:
        refused = cluster.run("snapshot", "db1", VOLUMES, ok=False)
        assert "something else has frozen it" in refused.output
        assert frozen(db1) == ("/srv/tables",)
    finally:
        db1.sh("fsfreeze --unfreeze /srv/tables")
