import pytest


def pytest_itemcollected(item):
    if "stowage" in item.fixturenames:
        item.add_marker("client")


@pytest.fixture
def stowage(project):
    # pytest-ansible makes the collection importable only after this file has loaded.
    from tests.integration.client import Client

    return Client(project)
