"""What volumes, snapshots, backups and servers have in common, and the requests that work alike on all of them."""

from dataclasses import dataclass
from datetime import datetime

from tests.simulation.model.backend import Refusal


@dataclass(eq=False, kw_only=True)
class Resource:
    id: str
    name: str
    status: str
    metadata: dict
    created_at: datetime
    updated_at: datetime | None = None
    description: str | None = None

    def json(self):
        texts = {"id": self.id, "name": self.name, "description": self.description, "status": self.status}
        return texts | {"metadata": dict(self.metadata)}


class Stored(Resource):
    """A resource of Cinder's."""

    def json(self):
        times = {"created_at": as_text(self.created_at), "updated_at": as_text(self.updated_at)}
        return super().json() | times | {"size": 1}


def as_text(moment):
    return moment and moment.isoformat()[:19] + ".000000"


class Table:
    """All resources of one kind, by id. A subclass sets `row_type`, and adds its own requests to `routes`."""

    row_type = Resource

    def __init__(self, backend):
        self.rows = {}
        self._backend = backend
        self._noun = noun = self.row_type.noun
        self.routes = {
            f"GET /{noun}s/detail": self._list,
            f"GET /{noun}s/*": self._show,
            f"PUT /{noun}s/*": self._update,
        }

    def __iter__(self):
        """Newest first, as the services list them."""
        return reversed(self.rows.values())

    def get(self, row_id):
        if row_id not in self.rows:
            raise Refusal(404, f"{self.row_type.title} {row_id} could not be found.")
        return self.rows[row_id]

    def _insert(self, name, metadata, status, *, age=0, **fields):
        fields = {"id": self._backend.new_id(), "created_at": self._backend.timestamp(age)} | fields
        row = self.row_type(name=name, metadata=dict(metadata), status=status, **fields)
        self.rows[row.id] = row
        self._backend.change("created", row)
        return row

    def _drop(self, row):
        if self.rows.pop(row.id, None):
            self._backend.change("gone", row)

    def _matches(self, row, query):
        return all(getattr(row, key) == query[key] for key in ("name", "status", "volume_id") if key in query)

    async def _list(self, request):
        return 200, {f"{self._noun}s": [row.json() for row in self if self._matches(row, request.query)]}

    async def _show(self, _request, row_id):
        return 200, {self._noun: self.get(row_id).json()}

    async def _update(self, request, row_id):
        row, fields = self.get(row_id), request.body[self._noun]
        if texts := {key: fields[key] for key in ("name", "description") if key in fields}:
            self._backend.change("renamed" if texts.get("name", row.name) != row.name else "described", row, **texts)
        if "metadata" in fields:
            self._set_metadata(row, fields["metadata"])
        return 200, {self._noun: row.json()}

    def _set_metadata(self, row, metadata):
        """Metadata has a table of its own, so `updated_at` stays."""
        row.metadata = dict(metadata)
        self._backend.change("keyed", row)

    def _metadata_routes(self):
        path = f"/{self._noun}s/*/metadata"
        return {f"POST {path}": self._add_keys, f"PUT {path}": self._replace_keys, f"DELETE {path}/*": self._remove_key}

    async def _add_keys(self, request, row_id):
        row = self.get(row_id)
        self._set_metadata(row, row.metadata | request.body["metadata"])
        return 200, {"metadata": dict(row.metadata)}

    async def _replace_keys(self, request, row_id):
        self._set_metadata(self.get(row_id), request.body["metadata"])
        return 200, request.body

    async def _remove_key(self, _request, row_id, key):
        row = self.get(row_id)
        if key not in row.metadata:
            raise Refusal(404, f"{self.row_type.title} {row_id} has no metadata with key {key}.")
        self._set_metadata(row, {other: value for other, value in row.metadata.items() if other != key})
        return 200, None

    async def _make_in_storage(self, row, operation, *, writes_back):
        """The driver's part of creating a volume or a snapshot."""
        metadata_at_start = row.metadata
        has_worked = await self._backend.work(operation)
        if writes_back:
            row.metadata = metadata_at_start
            self._backend.change("written back", row)
            await self._backend.hop()
        self._backend.change("built", row, status="available" if has_worked else "error")
        return has_worked
