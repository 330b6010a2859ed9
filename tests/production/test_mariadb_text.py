"""OpenStack's tables on MariaDB hold no character that needs four bytes."""

import pytest

from tests.integration.states import copies

ROCKET = "\N{ROCKET}"


@pytest.mark.parametrize("text", [{"name": ROCKET}, {"description": ROCKET}, {"metadata": {"a": ROCKET}}], ids=str)
def test_emoji_is_named_and_nothing_changes(stowage, project, text):
    project.volume("v")
    tasks = [
        ("volume", {"name": "new", "size": 1}),
        ("volume", {"name": "v", "size": 1}),
        ("volume_snapshot", {"name": "s", "volume": "v"}),
    ]
    for module, wish in tasks:
        project.calls.clear()
        result = getattr(stowage.failing("invalid_option"), module)(**wish | text)
        assert ("U+1F680 ROCKET" in result["msg"], result["changed"], len(project.writes)) == (True, False, 1)
    assert [(each["name"], each["status"], each["metadata"]) for each in project.volumes()] == [("v", "available", {})]
    assert copies(project, "snapshot") == []
