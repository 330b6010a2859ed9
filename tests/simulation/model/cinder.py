"""The model's Cinder."""

import math
from dataclasses import dataclass, field

from tests.simulation.model.backend import Refusal

_TYPES = [
    {"id": "type-plain", "name": "plain", "extra_specs": {}},
    {"id": "type-multiattach", "name": "multiattach", "extra_specs": {"multiattach": "<is> True"}},
]
_UNDELETABLE = (
    "Invalid volume: Volume status must be available or error or error_restoring or error_extending or error_managing "
    "and must not be migrating, attached, belong to a group, have snapshots, awaiting a transfer, "
    "or be disassociated from snapshots after volume transfer."
)


@dataclass
class Volume:
    id: str
    name: str
    metadata: dict
    is_multiattach: bool = False
    status: str = "creating"
    holds: dict = field(default_factory=dict)
    """The status of each server's attachment record."""

    def lists(self, server_id):
        return self.holds.get(server_id) == "attached"

    def release(self, server_id):
        del self.holds[server_id]
        self.status = "in-use" if self.holds else "available"

    def record_id(self, server_id):
        return self.id[:18] + server_id[18:]

    def json(self):
        return {
            "id": self.id,
            "name": self.name,
            "status": self.status,
            "size": 1,
            "created_at": "2100-01-01T00:00:00",
            "metadata": dict(self.metadata),
            "multiattach": self.is_multiattach,
            "volume_type": _TYPES[self.is_multiattach]["name"],
            "bootable": "false",
            "attachments": [
                {"server_id": server_id, "volume_id": self.id, "attachment_id": self.record_id(server_id)}
                for server_id in self.holds
                if self.lists(server_id)
            ],
        }


class Cinder:
    """`on_change(event, volume)` is called after each change."""

    def __init__(self, backend, on_change):
        self.volumes = {}
        self.quota = math.inf
        self._backend = backend
        self._on_change = on_change
        self._reserved_slots = 0
        self.routes = {
            "POST /volumes": self._create,
            "GET /volumes/detail": self._list,
            "GET /volumes/*": self._show,
            "PUT /volumes/*": self._rename,
            "DELETE /volumes/*": self._delete,
            "DELETE /volumes/*/metadata/*": self._remove_key,
            "GET /attachments": self._list_records,
            "GET /types": _always({"volume_types": _TYPES}),
            "GET /snapshots/detail": _always({"snapshots": []}),
            "GET /messages": _always({"messages": []}),
        }

    def add(self, name, metadata=(), *, is_multiattach=False, status="creating"):
        volume = Volume(self._backend.new_id(), name, dict(metadata), is_multiattach, status)
        self.volumes[volume.id] = volume
        self._on_change("created", volume)
        if status == "creating":
            self._backend.start(self._build(volume))
        return volume

    def get(self, volume_id):
        if volume_id not in self.volumes:
            raise Refusal(404, f"Volume {volume_id} could not be found.")
        return self.volumes[volume_id]

    async def _create(self, request):
        if len(self.volumes) + self._reserved_slots >= self.quota:
            excess = f"Maximum number of volumes allowed ({self.quota}) exceeded for quota 'volumes'."
            raise Refusal(413, f"VolumeLimitExceeded: {excess}")
        # The quota is taken before the volume shows.
        self._reserved_slots += 1
        await self._backend.hop()
        self._reserved_slots -= 1
        fields = request.body["volume"]
        is_multiattach = fields.get("volume_type") in ("multiattach", "type-multiattach")
        volume = self.add(fields["name"], fields.get("metadata", ()), is_multiattach=is_multiattach)
        return 202, {"volume": volume.json()}

    async def _build(self, volume):
        volume.status = "available" if await self._backend.work("create") else "error"
        self._on_change("built", volume)

    async def _list(self, request):
        name = request.query.get("name")
        return 200, {"volumes": [each.json() for each in reversed(self.volumes.values()) if name in (None, each.name)]}

    async def _show(self, _request, volume_id):
        return 200, {"volume": self.get(volume_id).json()}

    async def _rename(self, request, volume_id):
        volume = self.get(volume_id)
        volume.name = request.body["volume"]["name"]
        self._on_change("renamed", volume)
        return 200, {"volume": volume.json()}

    async def _remove_key(self, _request, volume_id, key):
        volume = self.get(volume_id)
        if volume.metadata.pop(key, None) is None:
            raise Refusal(404, f"Volume {volume_id} has no metadata with key {key}.")
        self._on_change("unkeyed", volume)
        return 200, None

    async def _delete(self, _request, volume_id):
        volume = self.get(volume_id)
        if volume.status not in ("available", "error"):
            raise Refusal(400, _UNDELETABLE)
        volume.status = "deleting"
        self._on_change("deleting", volume)
        self._backend.start(self._destroy(volume))
        return 202, None

    async def _destroy(self, volume):
        if await self._backend.work("delete"):
            del self.volumes[volume.id]
            self._on_change("gone", volume)
        else:  # the storage said that it is busy
            volume.status = "available"
            self._on_change("restored", volume)

    async def _list_records(self, request):
        rows = [
            {"id": volume.record_id(server_id), "status": status, "instance": server_id, "volume_id": volume.id}
            for volume in self.volumes.values()
            if request.query.get("volume_id") in (None, volume.id)
            for server_id, status in volume.holds.items()
        ]
        return 200, {"attachments": rows}


def _always(body):
    async def answer(_request):
        return 200, body

    return answer
