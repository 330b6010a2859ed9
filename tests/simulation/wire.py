"""One run's connection to the model: latency on every request, and the faults that its schedule names."""

import asyncio
import itertools
from collections import Counter
from dataclasses import dataclass

from ansible_collections.stowage.openstack.plugins.module_utils._clock import now, time_left
from ansible_collections.stowage.openstack.plugins.module_utils._cloud.wire import Reply
from ansible_collections.stowage.openstack.plugins.module_utils._errors import Code, Unclear
from tests.simulation.model.cloud import route_of

_ATTACHMENT_WRITES = {"POST": "attach", "PUT": "flag", "DELETE": "detach"}


def kind_of(request):
    """What a request is for. A schedule names its faults by that."""
    route = route_of(request)[0]
    if request.method == "GET":
        return "read"
    if "os-volume_attachments" in route:
        return _ATTACHMENT_WRITES[request.method]
    if "metadata" in route:
        return "commit"
    if request.method == "PUT":
        (fields,) = request.body.values()
        return "rename" if "name" in fields else "commit"
    return "create" if request.method == "POST" else "delete"


@dataclass(frozen=True)
class Fault:
    """What befalls one request."""

    lands: float | None = 0
    """Seconds until the cloud gets it. None is never."""
    heard: str | int = "reply"
    """What the run gets: "reply", "reset", "kill", or a status from a gateway."""
    after: float = 0
    """Seconds from the cloud's reply until then; or from the sending, if it never lands or `is_early`."""
    is_early: bool = False


class Wire:
    """A `Transport`."""

    def __init__(self, cloud, history, outcome, random):
        self.killed = asyncio.get_running_loop().create_future()
        self.is_open = True
        self._cloud = cloud
        self._history = history
        self._outcome = outcome
        self._call = outcome.call
        self._random = random
        self._counts = Counter()
        self._rereads = itertools.count()
        self._outage_ends = None
        self._gave_up_at = {}

    async def offer(self, service):
        return await self._cloud.offer(service)

    async def project_id(self):
        return await self._cloud.project_id()

    async def send(self, request):
        loop = asyncio.get_running_loop()
        answer = loop.create_future()
        if not self.is_open:  # the process is gone, and its other tasks with it
            await answer
        fault = self._fault_for(kind_of(request))
        if fault.lands is not None:
            self._cloud.backend.start(self._deliver(request, fault, answer))
        if fault.lands is None or fault.is_early:
            loop.call_later(self._latency() + fault.after, self._hear, fault.heard, None, answer)
        # As the real session does.
        timer = loop.call_later(min(60, max(time_left() / 2, 0.5)), self._hear, "silence", None, answer)
        try:
            return await answer
        finally:
            timer.cancel()

    def _fault_for(self, kind):
        keys = [(kind, self._counts[kind])]
        self._counts[kind] += 1
        if kind == "read" and self._counts["create"]:
            keys.append(("reread", next(self._rereads)))
        outage = self._call.outage
        if outage and self._counts.total() > outage.after_requests:
            self._outage_ends = self._outage_ends or now() + outage.seconds
            if now() < self._outage_ends:
                return outage.fault
        return next(filter(None, map(self._call.faults.get, keys)), _NO_FAULT)

    def _latency(self):
        return self._call.latency * self._random.random() ** 2

    async def _deliver(self, request, fault, answer):
        # A write that is late on purpose gets no more, so that the schedule alone decides how late it is.
        await asyncio.sleep(fault.lands or self._latency())
        self._history.acting_for(self._outcome, lambda: now() - self._gave_up_at.get(answer, now()))
        reply = await self._cloud.send(request)
        self._history.note(self._outcome, request, reply.status)
        if not fault.is_early:
            asyncio.get_running_loop().call_later(self._latency() + fault.after, self._hear, fault.heard, reply, answer)

    def _hear(self, heard, reply, answer):
        if not self.is_open:
            return
        if heard == "kill":
            self.is_open = False
            self.killed.set_result(None)
        elif answer.done():
            return
        elif heard == "reply":
            answer.set_result(reply)
            return
        elif isinstance(heard, int):
            answer.set_result(Reply(heard, retry_after=1 if heard == 429 else 0))
        else:
            unclear = Unclear(Code.CLOUD_UNAVAILABLE, f"the connection ended in {heard}")
            unclear.may_act_later = True
            answer.set_exception(unclear)
        self._gave_up_at[answer] = now()
        self._history.note(self._outcome, "hears", heard)


_NO_FAULT = Fault()
