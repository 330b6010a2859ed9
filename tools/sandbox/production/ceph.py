"""A Ceph cluster of one monitor and one OSD, which keeps its objects in memory."""

import contextlib
import shutil
import socket
import subprocess
import uuid
from pathlib import Path

from tools.sandbox.config import BACK_ENDS
from tools.sandbox.processes import SandboxError, daemon, run_to_end

CONF = "ceph.conf"
BACKUP_POOL = "backups"
POOLS = (*BACK_ENDS, BACKUP_POOL)
# os-brick writes configuration files of its own, which name only the monitor.
CLIENT_ENVIRONMENT = {"CEPH_ARGS": "--auth-client-required none --keyring /dev/null"}
SETTINGS = """\
[global]
fsid = {fsid}
mon host = {monitor}
public addr = 127.0.0.1
cluster addr = 127.0.0.1
ms bind msgr1 = false
auth cluster required = none
auth service required = none
auth client required = none
run dir = {home}
crash dir = {home}
log file =
admin socket =
osd pool default size = 1
osd crush chooseleaf type = 0

[client]
keyring = /dev/null

[mon]
public addr =
mon data = {home}/mon
mon data avail crit = 0
mon cluster log to file = false
# Each RBD snapshot waits for a new map, and by default the monitor makes one a second.
paxos propose interval = 0.01
paxos min wait = 0.01

[osd]
osd data = {home}/osd
osd objectstore = memstore
memstore device bytes = {capacity}
osd op num shards = 2
"""


@contextlib.contextmanager
def running(directory):
    """Yield the daemons' pids once the pools take writes."""
    home, log, fsid = directory / "ceph", directory / "ceph.log", uuid.uuid4()
    (home / "osd").mkdir(parents=True)
    with socket.create_server(("127.0.0.1", 0)) as probe:  # the OSD finds free ports by itself
        monitor = f"v2:127.0.0.1:{probe.getsockname()[1]}"
    (directory / CONF).write_text(SETTINGS.format(fsid=fsid, monitor=monitor, home=home, capacity=8 * 2**30))

    def run(tool, *arguments):
        run_to_end(tool, "-c", CONF, *arguments, log=log)

    def start(tool, *arguments):
        return daemon(tool, "-c", CONF, "--foreground", *arguments, log=log)

    run("monmaptool", "--create", "--fsid", fsid, "--addv", "a", f"[{monitor}]", home / "monmap")
    run("ceph-mon", "--mkfs", "-i", "a", "--monmap", home / "monmap")
    with start("ceph-mon", "-i", "a") as mon:
        run("ceph", "osd", "new", fsid, 0)
        run("ceph-osd", "--mkfs", "-i", 0, "--osd-uuid", fsid)
        with start("ceph-osd", "-i", 0) as osd:
            for pool in POOLS:
                run("ceph", "osd", "pool", "create", pool, 4, 4)
            for pool in POOLS:
                run("rbd", "pool", "init", pool)
            yield {"ceph-mon": mon.pid, "ceph-osd": osd.pid}


class Disks:
    """The bytes of volumes. Each method takes a volume as an admin sees it."""

    def __init__(self, directory, python):
        self._directory = directory
        self._python = python

    def write(self, volume, data, offset):
        self._run("write", "/".join(self._place(volume)), offset, data=data)

    def checksum(self, volume):
        return self._run("checksum", "/".join(self._place(volume)))

    def remove_backup(self, backup):
        if backup["object_count"]:
            shutil.rmtree(self._directory / "backups" / backup["container"])
        else:
            self._run("remove", f"{BACKUP_POOL}/volume-{backup['volume_id']}.backup.")

    def block_node(self, volume):
        pool, image = self._place(volume)
        return {"driver": "rbd", "pool": pool, "image": image, "conf": str(self._directory / CONF), "user": "admin"}

    @staticmethod
    def _place(volume):
        pool = volume["os-vol-host-attr:host"].partition("@")[2].partition("#")[0]
        return pool, f"volume-{volume['os-vol-mig-status-attr:name_id'] or volume['id']}"

    def _run(self, action, image, *arguments, data=b""):
        script = Path(__file__).with_name("services") / "images.py"
        command = [self._python, script, action, image, *map(str, arguments)]
        done = subprocess.run(command, cwd=self._directory, env={}, input=data, capture_output=True, timeout=300)
        if done.returncode:
            raise SandboxError(f"Could not {action} {image}: {done.stderr.decode()}")
        return done.stdout.decode().strip()
