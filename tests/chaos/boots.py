"""Rivals boot one server, with a volume that holds data and one that is yet to be made."""

from functools import partial

from tests.chaos.cycle import Cycle, expect, expect_one, volumes_on
from tests.integration.client import at_once


class BootCycle(Cycle):
    failures = ({"plug_fail": 1}, {"plug_fail": 2}, {"boot_fail": 1}, {"boot_s": 2})
    failure_rate = 0.6
    codes_with_a_cause = Cycle.codes_with_a_cause | {"boot_failed"}

    def live(self):
        project, old, new = self.project, f"{self.name}-old", f"{self.name}-new"
        old_id = project.volume(old)
        checksum, goes_with_server = self.fill(old_id), self.random.random() < 0.5
        disks = [{"name": old, "delete_on_termination": goes_with_server}, {"name": new, "size": 1}]
        wish = {"name": self.name, "flavor": "tiny", "image": "cirros", "nics": [], "volumes": disks}
        self.order_failure()
        results = at_once(*[partial(self.converge, "server_boot", **wish)] * self.random.choice((1, 2, 3)))

        named = project.api.get("compute", "/servers/detail", params={"name": f"^{self.name}$"})["servers"]
        server = expect_one([result["server"]["id"] for result in results], named)
        expect(server["status"] == "ACTIVE", f"false success: server {server['id']} is {server['status']}")
        self.expect_intact(old_id, checksum)
        made = expect_one([result["attachments"][1]["volume_id"] for result in results], project.volumes(new))
        expect(volumes_on(project, server["id"]) == {old_id, made["id"]}, "false success: it has other volumes")
        for volume_id in (old_id, made["id"]):
            self.expect_attached(server["id"], volume_id)

        project.delete_server(server["id"])
        project.until(lambda: all(volume["status"] == "available" for volume in project.volumes()))
        if goes_with_server:
            expect(not project.show_volume(old_id), "false success: delete_on_termination was not set")
        else:
            self.expect_intact(old_id, checksum)
        for name in (old, new):
            self.delete_volume(name)
