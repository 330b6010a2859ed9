"""Cleanup runs twice among volumes that must stay: with the default kinds, and then for idle volumes too."""

from functools import partial

from tests.chaos.cycle import Cycle, expect
from tests.integration.client import at_once
from tests.integration.states import copies, take


class CleanupCycle(Cycle):
    failures = ({"delete_busy": 1}, {"delete_busy": 2}, {"delete_s": 2}, {"backup_fail": 1})

    def live(self):
        project = self.project
        server_id = project.server(self.name)
        failed, idle, needed = self._arrange(server_id)
        checksums = {volume_id: self.fill(volume_id) for volume_id in (idle, *needed)}
        self.order_failure()

        self._clean(failed, checksums, rivals=self.random.choice((1, 2)))
        idle_checksum = checksums.pop(idle)
        self._clean(idle, checksums, kinds=["unattached"], backup_first=True)
        good = [backup["id"] for backup in copies(project, "backup") if backup["status"] == "available"]
        expect(len(good) == 1, f"the volume that was deleted should have one good backup, and has {good}")
        self.expect_to_restore(idle_checksum, backup=good[0])

        project.delete_server(server_id)
        for backup in copies(project, "backup"):
            self.converge("volume_backup", name=backup["id"], state="absent")
        for volume_id in needed:
            self.converge("volume", name=volume_id, is_protected=False)
            self.converge("volume", name=volume_id, state="absent", cascade=True)

    def judge_any(self, result):
        left = [each["id"] for each in result.get("deleted", ()) if self.project.show_volume(each["id"])]
        expect(not left, f"false success: {left} was reported deleted")

    def _arrange(self, server_id):
        """Return a volume that failed, an idle one that was in use and shares its name, and those that must stay."""
        project = self.project
        project.knobs(create_fail=3)
        failed = project.volume("failed")
        idle, attached = project.volume("results"), project.volume("results")
        for volume_id in (idle, attached):
            project.attach(server_id, volume_id)
        self.converge("server_volume", server=server_id, volume=idle, state="absent")
        protected = self.converge("volume", name="protected", size=1, is_protected=True)["volume"]["id"]
        with_snapshot = project.volume("with-snapshot")
        project.age(take(project, "snapshot", with_snapshot))
        for volume_id in (failed, idle, attached, protected, with_snapshot):
            project.age(volume_id)
        return failed, idle, (attached, protected, with_snapshot, project.volume("young"))

    def _clean(self, due, checksums, rivals=1, **options):
        """Only the volume `due` may go, and it must. `checksums` has all of the others."""
        at_once(*[partial(self.converge, "volume_cleanup", whole_project=True, grace="0s", **options)] * rivals)
        for volume_id, checksum in checksums.items():
            self.expect_intact(volume_id, checksum)
        left = self.project.show_volume(due)
        expect(not left or left["status"] == "deleting", f"false success: cleanup succeeded and left {left}")
