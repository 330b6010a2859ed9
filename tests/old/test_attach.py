"""Train's Nova checks for a second attach of one volume without a lock, so rivals can all be accepted."""

import threading
from functools import partial

import pytest

from tests.integration.client import at_once
from tests.integration.states import held_by, records


@pytest.mark.parametrize("volume_type", ["fast", "multiattach"])
def test_identical_attaches_at_once_can_be_undone_by_one_detach(stowage, project, volume_type):
    server, volume = project.server("s"), project.volume("v", volume_type=volume_type)
    together = threading.Barrier(3, timeout=60)
    project.inject(method="POST", path="/os-volume_attachments$", times=3, before=together.wait)
    at_once(*[partial(stowage.server_volume, server="s", volume="v")] * 3)
    assert held_by(project, volume) == {server}
    stowage.server_volume(server="s", volume="v", state="absent")
    assert (held_by(project, volume), records(project)) == (set(), [])
    assert project.show_volume(volume)["status"] == "available"
