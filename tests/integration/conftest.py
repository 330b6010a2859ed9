import pytest

from tests.integration.fleets import logins, role
from tests.integration.sample import SAMPLE

__all__ = ["logins", "role"]


def pytest_itemcollected(item):
    if "stowage" in item.fixturenames:
        item.add_marker("client")
    if any(item.name in names for names in SAMPLE.values()):
        item.add_marker("sample")


@pytest.fixture
def stowage(project):
    # pytest-ansible makes the collection importable only after this file has loaded.
    from tests.integration.client import Client

    return Client(project)
