import pytest

from tests.integration.conftest import stowage  # noqa: F401 (a fixture)
from tools.sandbox import Unsupported


@pytest.fixture(autouse=True)
def _on_train(sandbox):
    if sandbox.profile.name != "train":
        raise Unsupported("This is a habit of Train: run `make test-old`.")
