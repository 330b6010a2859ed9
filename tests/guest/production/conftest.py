import contextlib
import tempfile
from pathlib import Path

import pytest

from tests.guest.production.ceph_cluster import CephCluster
from tests.guest.production.guest import Guest
from tests.guest.production.reboot import AFTER, BEFORE


@pytest.fixture(scope="session")
def running_cluster(sandbox):
    if sandbox.profile.name != "production":
        pytest.skip("These guests need Ceph: run `make test-guest-production`.")
    with (
        tempfile.TemporaryDirectory() as directory,
        sandbox.project() as project,
        contextlib.closing(CephCluster(project, Path(directory))) as cluster,
    ):
        cluster.boot_from_volume("db1", "scsi", "gpt")
        cluster.boot_from_volume("db2", "virtio", "dos")
        yield cluster


@pytest.fixture(scope="session")
def db1(running_cluster):
    return Guest(running_cluster, "db1")


@pytest.fixture(scope="session")
def db2(running_cluster):
    return Guest(running_cluster, "db2")


@pytest.fixture(scope="session", params=[BEFORE, AFTER])
def phase(request, running_cluster):
    """pytest runs all the tests for one value before those for the next."""
    if request.param == AFTER:
        for name in running_cluster.server_ids:
            running_cluster[name].sh("sync")
            running_cluster.reboot(name)
    return request.param
