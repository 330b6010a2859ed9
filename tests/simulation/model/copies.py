"""Cinder's snapshots and backups. The order of the steps is that of cinder/volume and cinder/backup."""

from dataclasses import dataclass

from tests.simulation.model.backend import Habit, Refusal
from tests.simulation.model.table import Stored, Table, as_text


@dataclass(eq=False, kw_only=True)
class Snapshot(Stored):
    noun, title = "snapshot", "Snapshot"

    volume_id: str

    @property
    def data_at(self):
        return self.created_at

    def json(self):
        return super().json() | {"volume_id": self.volume_id}


@dataclass(eq=False, kw_only=True)
class Backup(Stored):
    noun, title = "backup", "Backup"

    volume_id: str
    snapshot: Snapshot | None = None
    parent: "Backup | None" = None
    finished_children: int = 0
    fail_reason: str | None = None
    has_finished: bool = False
    is_on_ceph: bool = False
    cloned_from: Snapshot | None = None
    """The source of the volume, whose data is that old if nobody has attached it."""

    @property
    def timestamp(self):
        """What Cinder takes for the time of its data."""
        return (self.snapshot or self).created_at

    @property
    def data_at(self):
        return self.cloned_from.created_at if self.cloned_from else self.timestamp

    def json(self):
        return super().json() | {
            "volume_id": self.volume_id,
            "snapshot_id": self.snapshot and self.snapshot.id,
            "data_timestamp": as_text(self.timestamp),
            "is_incremental": self.parent is not None,
            "has_dependent_backups": self.finished_children > 0,
            "container": "backups",
            "object_count": 0 if self.is_on_ceph else 1,
            "fail_reason": self.fail_reason,
        }


class Snapshots(Table):
    row_type = Snapshot

    def __init__(self, backend, volumes, messages):
        super().__init__(backend)
        self._volumes = volumes
        self._messages = messages
        self.routes |= self._metadata_routes() | {"POST /snapshots": self._create, "DELETE /snapshots/*": self._delete}

    def add(self, volume, name, metadata=(), status="creating", **fields):
        snapshot = self._insert(name, metadata, status, volume_id=volume.id, **fields)
        volume.snapshots.append(snapshot)
        if status == "creating":
            self._backend.start(self._build(snapshot))
        return snapshot

    async def _create(self, request):
        fields = request.body["snapshot"]
        await self._backend.hop()
        volume = self._volumes.get(fields["volume_id"])
        allowed = ("available", "in-use") if fields.get("force") else ("available",)
        if volume.status not in allowed:
            cause = f"Volume {volume.id} status must be {', '.join(allowed)}, but current status is: {volume.status}."
            raise Refusal(400, f"Invalid volume: {cause}")
        snapshot = self.add(volume, fields["name"], fields.get("metadata", ()), description=fields.get("description"))
        return 202, {"snapshot": snapshot.json()}

    async def _build(self, snapshot):
        # With any driver, the manager ends by saving the metadata that the snapshot was created with.
        if not await self._make_in_storage(snapshot, "snapshot", writes_back=True):
            self._messages.leave(snapshot, "create snapshot:Snapshot failed to create.")

    async def _delete(self, _request, snapshot_id):
        snapshot = self.get(snapshot_id)
        if snapshot.status not in ("available", "error"):
            cause = "Snapshot status must be available or error and must not be part of a group."
            raise Refusal(400, f"Invalid snapshot: {cause}")
        self._backend.start(self._destroy(snapshot, may_be_busy=snapshot.status == "available"))
        self._backend.change("deleting", snapshot, status="deleting")
        return 202, None

    async def _destroy(self, snapshot, *, may_be_busy):
        """Busy means that something in the storage was made from it, which can't be so for one that failed."""
        if not await self._backend.work("snapshot_delete"):
            self._backend.change("stuck", snapshot, status="error_deleting")
            self._messages.leave(snapshot, "delete snapshot:Snapshot failed to delete.")
        elif may_be_busy and self._backend.fails("snapshot_busy"):
            self._backend.change("restored", snapshot, status="available")
        else:
            self._volumes.get(snapshot.volume_id).snapshots.remove(snapshot)
            self._drop(snapshot)


class Backups(Table):
    row_type = Backup

    def __init__(self, backend, volumes, snapshots, messages):
        super().__init__(backend)
        self._volumes = volumes
        self._snapshots = snapshots
        self._messages = messages
        self._shared_images = {}
        """On Ceph, by volume id: the backup of a snapshot whose data is in the volume's shared image."""
        self.routes |= {"POST /backups": self._create, "DELETE /backups/*": self._delete}

    def add(self, volume, name, metadata=(), status="available", *, age=0, is_incremental=False):
        """Arranges one that has ended."""
        parent, has_finished = self._newest_good(volume) if is_incremental else None, status == "available"
        if parent and has_finished:
            parent.finished_children += 1
        lineage = {"volume_id": volume.id, "parent": parent}
        return self._insert(name, metadata, status, age=age, has_finished=has_finished, **lineage)

    def _insert(self, *arguments, **fields):
        return super()._insert(*arguments, is_on_ceph=Habit.CEPH_BACKUPS in self._backend.habits, **fields)

    def _newest_good(self, volume, snapshot=None):
        good = [each for each in self.rows.values() if each.volume_id == volume.id and each.status == "available"]
        earlier = [each for each in good if snapshot is None or each.timestamp < snapshot.created_at]
        return max(earlier, key=lambda each: each.timestamp, default=None)

    async def _create(self, request):
        """Cinder checks the source's status and sets it in two steps, so two backups can pass at once."""
        fields = request.body["backup"]
        volume = self._volumes.get(fields["volume_id"])
        snapshot = self._snapshots.get(fields["snapshot_id"]) if "snapshot_id" in fields else None
        _refuse_unless_at_rest(volume, snapshot, is_forced=fields.get("force"))
        source = snapshot or volume
        status_before = source.status
        await self._backend.hop()
        parent = self._newest_good(volume, snapshot) if fields.get("incremental") else None
        if fields.get("incremental") and not parent:
            raise Refusal(400, "Invalid backup: No backups available to do an incremental backup.")
        self._backend.change("occupied", source, status="backing-up")
        await self._backend.hop()
        lineage = {"volume_id": volume.id, "snapshot": snapshot, "parent": parent}
        lineage["cloned_from"] = self._snapshots.rows.get(volume.snapshot_id)
        metadata, description = fields.get("metadata", ()), fields.get("description")
        backup = self._insert(fields["name"], metadata, "creating", description=description, **lineage)
        self._backend.start(self._copy(backup, source, status_before))
        return 202, {"backup": {"id": backup.id, "name": backup.name}}

    async def _copy(self, backup, source, status_before):
        metadata_at_start = backup.metadata
        await self._backend.hop()
        if source.status != "backing-up":
            self._backend.has_failed.add("backup")
            self._fail(backup, f"Create backup aborted, expected {source.noun} status backing-up")
            return
        trouble = self._use_shared_image(backup) if backup.is_on_ceph else None
        if not trouble and not await self._backend.work("backup"):
            trouble = "The backup store failed"
        if backup.is_on_ceph:  # that driver saves the backup as it was created
            backup.metadata = metadata_at_start
        self._backend.change("freed", source, status=status_before)
        await self._backend.hop()
        if trouble:
            self._fail(backup, trouble)
            return
        self._backend.change("built", backup, status="available", has_finished=True)
        if backup.parent:
            backup.parent.finished_children += 1

    def _use_shared_image(self, backup):
        """Returns why the backup fails, if it does."""
        if backup.snapshot and self._shared_images.setdefault(backup.volume_id, backup) is not backup:
            return "[errno 17] RBD image already exists (error creating image)"
        if not backup.snapshot and backup.parent and backup.parent.snapshot:
            self._remove_shared_image(backup)
            return "Backup RBD operation failed"
        return None

    def _remove_shared_image(self, backup):
        """The driver falls back on that image whenever it removes a backup that has none of its own."""
        owner = self._shared_images.pop(backup.volume_id, backup)
        if owner is not backup:
            self._backend.change("emptied", owner)

    def _fail(self, backup, reason):
        self._backend.change("failed", backup, status="error", fail_reason=reason)
        self._messages.leave(backup, reason)

    async def _update(self, request, backup_id):
        _status, body = await super()._update(request, backup_id)
        return 200, {"backup": {"id": backup_id, "name": body["backup"]["name"]}}

    async def _delete(self, _request, backup_id):
        backup = self.get(backup_id)
        if backup.status not in ("available", "error"):
            raise Refusal(400, "Invalid backup: Backup status must be available or error")
        if any(each.parent is backup for each in self):
            raise Refusal(400, "Invalid backup: Incremental backups exist for this backup.")
        self._backend.change("deleting", backup, status="deleting")
        self._backend.start(self._destroy(backup))
        return 202, None

    async def _destroy(self, backup):
        if not await self._backend.work("backup_delete"):
            self._fail(backup, "The backup store failed to delete it")
            return
        if backup.snapshot or not backup.has_finished:
            self._remove_shared_image(backup)
        self._drop(backup)
        if backup.parent:
            backup.parent.finished_children = max(backup.parent.finished_children - 1, 0)


def _refuse_unless_at_rest(volume, snapshot, *, is_forced):
    if snapshot:
        if snapshot.status != "available":
            cause = f'Snapshot to be backed up must be available, but the current status is "{snapshot.status}".'
            raise Refusal(400, f"Invalid snapshot: {cause}")
    elif volume.status not in ("available", "in-use"):
        cause = f'Volume to be backed up must be available or in-use, but the current status is "{volume.status}".'
        raise Refusal(400, f"Invalid volume: {cause}")
    elif volume.status == "in-use" and not is_forced:
        raise Refusal(400, "Invalid volume: Backing up an in-use volume must use the force flag.")
