import pytest

from tests.integration.conftest import logins, role, stowage  # noqa: F401 (fixtures)


@pytest.fixture(params=["ceph", "posix"])
def store(request):
    return request.param


@pytest.fixture
def project(sandbox, request):
    """A test that takes `store` runs once for each store of backups."""
    backups = request.getfixturevalue("store") if "store" in request.fixturenames else "ceph"
    with sandbox.project(backups=backups) as fresh:
        yield fresh
