import pytest

from tests.integration.sample import SAMPLE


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
