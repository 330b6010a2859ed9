"""A volume gets a series of snapshots or backups, some by rivals, and those that are kept are restored."""

from tests.chaos.cycle import Cycle, expect, expect_one
from tests.integration.states import copies

NIGHTS = 4
KEEP = 2


class _SeriesCycle(Cycle):
    noun = None

    def options(self):
        return {}

    def live(self):
        module, options = f"volume_{self.noun}", self.options()
        volume_id, taken = self.project.volume(self.name), []
        self.order_failure()
        for night in range(NIGHTS):
            checksum, name = self.fill(volume_id), f"night-{night}"
            identity, rivals = {"volume": self.name, "name": name}, self.random.choice((1, 2, 3))
            results = self.make(module, rivals, identity, series="nightly", keep=KEEP, **options)
            named = [each for each in self._copies() if each["name"] == name]
            taken.append((expect_one([result[self.noun]["id"] for result in results], named)["id"], checksum))
            self._expect_kept([copy_id for copy_id, _checksum in taken], results)
        for copy_id, checksum in taken[-KEEP:]:
            self.expect_to_restore(checksum, **{self.noun: copy_id})
        self.delete_losers()
        for copy_id, _checksum in reversed(taken):  # an incremental backup must go before its parent
            self.converge(module, volume=self.name, name=copy_id, state="absent")
            expect(copy_id not in self._ids(), f"false success: {copy_id} was reported absent")
        self.delete_volume(self.name)

    def judge_any(self, result):
        left = self._ids() & {each["id"] for each in result.get("pruned", ())}
        expect(not left, f"false success: {left} was reported pruned")

    def _expect_kept(self, taken, results):
        good = {each["id"] for each in self._copies() if each["status"] == "available"}
        expect(good >= set(taken[-KEEP:]), f"loss: of {taken}, the good ones are {good}")
        excused = {each["id"] for result in results for each in result["not_pruned"]}
        unpruned = good & set(taken[:-KEEP]) - excused
        expect(not unpruned, f"false success: {unpruned} was due, and is neither gone nor in not_pruned")

    def _copies(self):
        return copies(self.project, self.noun)

    def _ids(self):
        return {each["id"] for each in self._copies()}


class SnapshotCycle(_SeriesCycle):
    noun = "snapshot"
    failures = ({"snapshot_fail": 1}, {"snapshot_delete_busy": 1}, {"snapshot_s": 2})


class BackupCycle(_SeriesCycle):
    noun = "backup"
    failures = ({"backup_fail": 1}, {"backup_delete_fail": 1}, {"restore_fail": 1}, {"backup_s": 2})

    def options(self):
        return {"is_incremental": self.random.random() < 0.5}
