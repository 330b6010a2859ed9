"""Keep every test away from the user's clouds, and offer the sandbox to those that need one."""

import contextlib
import functools
import os
import tempfile
import threading
from pathlib import Path
from xmlrpc.client import ServerProxy
from xmlrpc.server import SimpleXMLRPCServer

import pytest

from tools.sandbox import Sandbox, Unsupported
from tools.sandbox.environment import isolated_environment

CLEANUP = pytest.StashKey[contextlib.ExitStack]()


def pytest_configure(config):
    cleanup = config.stash[CLEANUP] = contextlib.ExitStack()
    config.add_cleanup(cleanup.close)
    directory = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="stowage-no-clouds-")))
    environment = isolated_environment(directory, clouds={})
    os.environ.clear()
    os.environ.update(environment)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    """Skip a test that asks the sandbox for something that its profile lacks."""
    try:
        return (yield)
    except Unsupported as lack:
        pytest.skip(str(lack))


pytest_runtest_setup = pytest_runtest_call


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node):
    node.workerinput["sandbox_keeper"] = _keeper(node.config.stash[CLEANUP])


@functools.cache
def _keeper(cleanup):
    """Under xdist the controller, which outlives every worker, starts the sandbox when the first of them asks."""

    @functools.cache
    def directory():
        return str(cleanup.enter_context(Sandbox.start()).directory)

    server = cleanup.enter_context(SimpleXMLRPCServer(("127.0.0.1", 0), logRequests=False))
    server.register_function(directory, "directory")
    threading.Thread(target=server.serve_forever, daemon=True).start()
    cleanup.callback(server.shutdown)
    return f"http://127.0.0.1:{server.server_address[1]}"


@pytest.fixture(scope="session")
def sandbox(pytestconfig):
    keeper = getattr(pytestconfig, "workerinput", {}).get("sandbox_keeper")
    with Sandbox.join(Path(ServerProxy(keeper).directory())) if keeper else Sandbox.start() as running:
        yield running


@pytest.fixture
def project(sandbox):
    with sandbox.project() as fresh:
        yield fresh
