import contextlib
import tempfile
from pathlib import Path

import pytest

from tests.guest.cluster import Cluster
from tests.guest.machine import IMAGE


@pytest.fixture(scope="session")
def running_cluster(sandbox):
    if not (IMAGE / "root.img").exists():
        pytest.exit("There is no guest image; `make test-guest` builds it.")
    with (
        tempfile.TemporaryDirectory() as directory,  # short, since ssh's sockets go in it
        sandbox.project() as project,
        contextlib.closing(Cluster(project, Path(directory))) as cluster,
    ):
        cluster.boot(db1="virtio", db2="scsi")
        yield cluster


@pytest.fixture
def cluster(running_cluster):
    """Two guests, shared by the tests, each of which keeps to volumes and directories of its own."""
    yield running_cluster
    running_cluster.project.heal()
    pulled, running_cluster.pulled_while_mounted = running_cluster.pulled_while_mounted, []
    assert not pulled
