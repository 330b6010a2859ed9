"""A volume is created, attached, filled, changed, detached and deleted, on servers that other cycles use too."""

from functools import partial

from tests.chaos.cycle import Cycle, expect, expect_one
from tests.integration.client import at_once


class VolumeCycle(Cycle):
    # Cinder tries a create three times.
    failures = ({"create_fail": 3}, {"attach_fail": 1}, {"detach_fail": 1}, {"delete_busy": 1}, {"extend_noroom": 1})
    failure_rate = 0.2

    def __init__(self, name, seed, servers):
        super().__init__(name, seed)
        self._servers = self.random.sample(servers, self.random.choice((1, 1, 1, 2)))

    def live(self):
        self.order_failure()
        is_shared = len(self._servers) > 1
        volume_id = self._create("multiattach" if is_shared else None)
        self._set_attachments(volume_id, "present")
        checksum = self.fill(volume_id)
        if not is_shared:
            self._change(volume_id, 2, "attached")
        self._set_attachments(volume_id, "absent")
        self._change(volume_id, 3, "detached")
        self.expect_intact(volume_id, checksum)
        self.delete_volume(self.name)

    def _create(self, volume_type):
        rivals, metadata = self.random.choice((1, 1, 2)), {"first": "1", "always": "1"}
        results = self.make("volume", rivals, {"name": self.name}, size=1, volume_type=volume_type, metadata=metadata)
        found = expect_one([result["volume"]["id"] for result in results], self.project.volumes(self.name))
        expect((found["status"], found["metadata"]) == ("available", metadata), f"false success: it is {found}")
        return found["id"]

    def _change(self, volume_id, size, step):
        self.converge("volume", name=self.name, size=size, metadata={"step": step, "first": None})
        found = self.project.show_volume(volume_id)
        is_true = (found["size"], found["metadata"]) == (size, {"always": "1", "step": step})
        expect(is_true, f"false success: reported {size} GiB and the step {step}, and it is {found}")

    def _set_attachments(self, volume_id, state):
        def on(server_id):
            self.converge("server_volume", server=server_id, volume=self.name, state=state)
            self.expect_attached(server_id, volume_id, state == "present")

        at_once(*(partial(on, server_id) for server_id in self._servers))
