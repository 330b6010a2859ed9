"""The model's front door: a `Transport` that is instant and never fails."""

import itertools
from typing import NamedTuple
from urllib.parse import unquote

from ansible_collections.stowage.openstack.plugins.module_utils._cloud.microversions import Offer, Service, Version
from ansible_collections.stowage.openstack.plugins.module_utils._cloud.wire import Reply
from tests.simulation.model.backend import Refusal
from tests.simulation.model.cinder import Cinder
from tests.simulation.model.nova import Nova

_OFFERS = {Service.CINDER: Offer(Version(3, 0), Version(3, 71)), Service.NOVA: Offer(Version(2, 1), Version(2, 104))}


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
    def __init__(self, backend, on_change=lambda *_change: None):
        self.backend = backend
        self.cinder = Cinder(backend, on_change)
        self.nova = Nova(backend, self.cinder, on_change)
        self._routes = {Service.CINDER: self.cinder.routes, Service.NOVA: self.nova.routes}
        self._numbers = itertools.count()

    async def send(self, request):
        route, arguments = route_of(request)
        received = Received(f"req-{next(self._numbers)}", request.query, request.body)
        try:
            status, body = await self._routes[request.service][route](received, *arguments)
        except Refusal as refusal:
            status, body = refusal.status, refusal.body
        return Reply(status, body, received.id)

    async def offer(self, service):
        return _OFFERS[service]

    async def project_id(self):
        return "model"
