"""Cinder's user messages, which say why something failed."""

from tests.simulation.model.table import as_text


class Messages:
    def __init__(self, backend):
        self.routes = {"GET /messages": self._list}
        self._backend = backend
        self._rows = []

    def leave(self, resource, text, event_id=None):
        row = {"id": self._backend.new_id(), "resource_uuid": resource.id, "user_message": text, "event_id": event_id}
        self._rows.append(row | {"created_at": as_text(self._backend.timestamp())})

    async def _list(self, request):
        wanted = request.query.get("resource_uuid")
        return 200, {"messages": [row for row in self._rows if wanted in (None, row["resource_uuid"])]}
