"""Cinder's volumes and their attachment records."""

import math
from dataclasses import dataclass, field

from tests.simulation.model.backend import Habit, Refusal
from tests.simulation.model.table import Stored, Table

TYPES = [
    {"id": "type-plain", "name": "plain", "extra_specs": {}},
    {"id": "type-multiattach", "name": "multiattach", "extra_specs": {"multiattach": "<is> True"}},
]
_SERVICE_ID = "5e41ce00-0000-4000-8000-000000000000"
_NO_BACK_END = "schedule allocate volume:Could not find any available weighted backend."
_UNDELETABLE = (
    "Invalid volume: Volume status must be available or error or error_restoring or error_extending or error_managing "
    "and must not be migrating, attached, belong to a group, have snapshots, awaiting a transfer, "
    "or be disassociated from snapshots after volume transfer."
)
# The first state that one of its records has gives a volume its status, when another record goes.
_STATUS_BY_RECORD = {"attached": "in-use", "attaching": "attaching", "reserved": "reserved"}


@dataclass(eq=False, kw_only=True)
class Volume(Stored):
    noun, title = "volume", "Volume"

    is_multiattach: bool = False
    image_id: str | None = None
    snapshot_id: str | None = None
    source_volid: str | None = None
    backup_id: str | None = None
    service_uuid: str | None = None
    """Set only once its creation has worked."""
    holds: dict = field(default_factory=dict)
    """The status of each server's attachment record."""
    holders: dict = field(default_factory=dict)
    """Each server that has or had a record, by id. Nova may never have shown it."""
    snapshots: list = field(default_factory=list)

    def lists(self, server_id):
        return self.holds.get(server_id) == "attached"

    def record_id(self, server_id):
        return self.id[:18] + server_id[18:]

    def json(self):
        return super().json() | {
            "multiattach": self.is_multiattach,
            "volume_type": TYPES[self.is_multiattach]["name"],
            "availability_zone": "nova",
            "bootable": "true" if self.image_id else "false",
            "service_uuid": self.service_uuid,
            "snapshot_id": self.snapshot_id,
            "source_volid": self.source_volid,
            "attachments": [
                {"server_id": server_id, "volume_id": self.id, "attachment_id": self.record_id(server_id)}
                for server_id in self.holds
                if self.lists(server_id)
            ],
            **({"volume_image_metadata": {"image_id": self.image_id}} if self.image_id else {}),
        }


class Volumes(Table):
    row_type = Volume

    def __init__(self, backend, messages):
        super().__init__(backend)
        self.quota = math.inf
        self._messages = messages
        self._reserved_slots = 0
        self.routes |= self._metadata_routes() | {
            "POST /volumes": self._create,
            "DELETE /volumes/*": self._delete,
            "GET /os-quota-sets/*": self._show_quota,
            "GET /attachments": self._list_records,
            "DELETE /attachments/*": self._delete_record,
        }

    def add(self, name, metadata=(), status="creating", **fields):
        volume = self._insert(name, metadata, status, **fields)
        if status == "creating":
            self._backend.start(self._build(volume))
        else:
            volume.updated_at, volume.service_uuid = volume.created_at, _SERVICE_ID
        return volume

    def reserve(self, volume, server):
        """Refuses in Cinder's words, as Nova passes them on."""
        allowed = ("available", "in-use", "downloading") if volume.is_multiattach else ("available", "downloading")
        if volume.status in allowed:
            self.hold("reserved", volume, server, "reserved", status="reserved")
            return
        if volume.status == "error":
            cause = "Volume attachments can not be created if the volume is in an error state."
        else:
            wanted = " or ".join(allowed)
            cause = f"Volume {volume.id} status must be {wanted} to reserve, but the current status is {volume.status}."
        raise Refusal(400, f"Invalid input received: Invalid volume: {cause}")

    def hold(self, event, volume, server, record_status, **fields):
        volume.holds[server.id] = record_status
        volume.holders[server.id] = server
        self._backend.change(event, volume, server, **fields)

    def release(self, event, volume, server):
        """Removes the server's record, if it has one."""
        if volume.holds.pop(server.id, None):
            statuses = (status for record, status in _STATUS_BY_RECORD.items() if record in volume.holds.values())
            self._backend.change(event, volume, server, status=next(statuses, "available"))

    def delete(self, volume):
        if volume.status not in ("available", "error", "error_restoring") or volume.snapshots:
            raise Refusal(400, _UNDELETABLE)
        self._backend.change("deleting", volume, status="deleting")
        self._backend.start(self._destroy(volume))

    async def _show_quota(self, _request, _project_id):
        limit = -1 if self.quota == math.inf else self.quota
        return 200, {
            "quota_set": {"volumes": {"limit": limit, "in_use": len(self.rows), "reserved": self._reserved_slots}}
        }

    async def _create(self, request):
        if len(self.rows) + self._reserved_slots >= self.quota:
            excess = f"Maximum number of volumes allowed ({self.quota}) exceeded for quota 'volumes'."
            raise Refusal(413, f"VolumeLimitExceeded: {excess}")
        # The quota is taken before the volume shows.
        self._reserved_slots += 1
        await self._backend.hop()
        self._reserved_slots -= 1
        fields = request.body["volume"]
        volume = self.add(
            fields["name"],
            fields.get("metadata", ()),
            description=fields.get("description"),
            is_multiattach=fields.get("volume_type") in ("multiattach", "type-multiattach"),
            image_id=fields.get("imageRef"),
            snapshot_id=fields.get("snapshot_id"),
            source_volid=fields.get("source_volid"),
            backup_id=fields.get("backup_id"),
        )
        return 202, {"volume": volume.json()}

    async def _build(self, volume):
        if volume.backup_id:
            await self._restore(volume)
        elif await self._make_in_storage(volume, "create", writes_back=Habit.WRITES_BACK in self._backend.habits):
            volume.service_uuid = _SERVICE_ID
        else:
            self._messages.leave(volume, _NO_BACK_END, "VOLUME_VOLUME_001_003")

    async def _restore(self, volume):
        """The backup's driver ends by putting the metadata that it saved in the place of the volume's own."""
        await self._backend.hop()
        self._backend.change("made", volume, status="restoring-backup", service_uuid=_SERVICE_ID)
        if await self._backend.work("restore"):
            self._set_metadata(volume, {"src_backup_id": volume.backup_id})
            await self._backend.hop()
            self._backend.change("built", volume, status="available")
        else:
            self._backend.change("built", volume, status="error_restoring")

    async def _delete(self, _request, volume_id):
        self.delete(self.get(volume_id))
        return 202, None

    async def _destroy(self, volume):
        if await self._backend.work("delete"):
            self._drop(volume)
        else:  # the storage said that it is busy
            self._backend.change("restored", volume, status="available")

    def _records(self):
        return [(volume, server_id) for volume in self for server_id in volume.holds]

    async def _list_records(self, request):
        rows = [
            {"id": volume.record_id(holder), "status": volume.holds[holder], "instance": holder, "volume_id": volume.id}
            for volume, holder in self._records()
            if request.query.get("volume_id") in (None, volume.id)
        ]
        return 200, {"attachments": rows}

    async def _delete_record(self, _request, record_id):
        for volume, server_id in self._records():
            if volume.record_id(server_id) == record_id:
                server = volume.holders[server_id]
                # Cinder's guard covers only a record that is connected, and that Nova confirms.
                if volume.holds[server_id] != "reserved" and volume.id in server.volume_ids:
                    raise Refusal(409, f"Detach volume from instance {server_id} using the Compute API")
                self.release("record removed", volume, server)
                return 200, {"attachments": []}
        raise Refusal(404, f"Volume attachment could not be found with filter: attachment_id = {record_id}.")
