"""The model's front door: a `Transport` that is instant and never fails."""

import itertools
from typing import NamedTuple
from urllib.parse import unquote

from ansible_collections.stowage.openstack.plugins.module_utils._cloud.microversions import Offer, Service, Version
from ansible_collections.stowage.openstack.plugins.module_utils._cloud.wire import Reply
from tests.simulation.model.attachments import Attachments
from tests.simulation.model.backend import Refusal
from tests.simulation.model.copies import Backups, Snapshots
from tests.simulation.model.messages import Messages
from tests.simulation.model.servers import Servers
from tests.simulation.model.volumes import TYPES, Volumes

IMAGE_ID = "1a6e0000-0000-4000-8000-000000000000"
NEWEST_NOVA = Version(2, 104)

_IMAGE = {"id": IMAGE_ID, "name": "cirros", "status": "active", "size": 1}
_FIXED_REPLIES = {
    "GET /types": {"volume_types": TYPES},
    "GET /os-availability-zone": {"availabilityZoneInfo": [{"zoneName": "nova", "zoneState": {"available": True}}]},
    "GET /flavors/detail": {"flavors": [{"id": "1", "name": "tiny", "ram": 64}]},
    "GET /images": {"images": [_IMAGE]},
    "GET /images/*": _IMAGE,
}


class Received(NamedTuple):
    id: str
    query: dict
    body: dict | None


def route_of(request):
    """Such as ("GET /volumes/*", [the id]). Every second segment of a path names a resource."""
    segments = request.path.split("/")[1:]
    if segments[1:] == ["detail"]:
        return f"{request.method} {request.path}", []
    arguments = [unquote(segment) for segment in segments[1::2]]
    segments[1::2] = "*" * len(arguments)
    return f"{request.method} /{'/'.join(segments)}", arguments


class ModelCloud:
    def __init__(self, backend, nova=NEWEST_NOVA, skew=0):
        """`nova` is the newest microversion that it offers. The Date of a reply is `skew` seconds ahead of the data."""
        self.backend = backend
        self._skew = skew
        messages = Messages(backend)
        self.volumes = Volumes(backend, messages)
        self.snapshots = Snapshots(backend, self.volumes, messages)
        self.backups = Backups(backend, self.volumes, self.snapshots, messages)
        self.servers = Servers(backend, self.volumes)
        self.attachments = Attachments(backend, self.servers, self.volumes)
        parts = (messages, self.volumes, self.snapshots, self.backups, self.servers, self.attachments)
        self._routes = {route: answer for part in parts for route, answer in part.routes.items()}
        self._offers = {Service.CINDER: Offer(Version(3, 0), Version(3, 71)), Service.NOVA: Offer(Version(2, 1), nova)}
        self._numbers = itertools.count()

    async def send(self, request):
        route, arguments = route_of(request)
        received = Received(f"req-{next(self._numbers)}", request.query, request.body)
        try:
            if route in _FIXED_REPLIES:
                status, body = 200, _FIXED_REPLIES[route]
            else:
                status, body = await self._routes[route](received, *arguments)
        except Refusal as refusal:
            status, body = refusal.status, refusal.body
        return Reply(status, body, received.id, date=self.backend.date(self._skew))

    async def offer(self, service):
        return self._offers[service]

    async def project_id(self):
        return "model"
