"""What really happened in one schedule, as the cloud and the rivals saw it."""

import math
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ansible_collections.stowage.openstack.plugins.module_utils._clock import now
from ansible_collections.stowage.openstack.plugins.module_utils._cloud.wire import Request
from ansible_collections.stowage.openstack.plugins.module_utils._metadata import CLAIM

LOST = "~lost"

_sender = ContextVar("sender", default=(None, float))


@dataclass(eq=False)
class Outcome:
    """One run of one call."""

    label: str
    call: Any
    began: float
    ended: float = math.inf
    result: dict | None = None
    """None if the run was killed."""
    warnings: list = field(default_factory=list)

    @property
    def codes(self):
        return {failure["code"] for failure in (self.result or {}).get("failures", ())}

    def successes(self):
        """Each item that was reported as done, with the resource returned for it."""
        if self.result is None:
            return []
        items = self.call.items
        if self.call.is_list:
            are_done = [each["outcome"] in ("ok", "changed") for each in self.result["outcomes"]]
        else:
            are_done = [not self.result.get("failed")]
        kind = self.call.kind or "volume"
        returned = self.result.get(f"{kind}s") or [self.result.get(kind)] * len(items)
        if self.call.module == "volume_backup" and "series" in self.call.options and returned[0]:
            items = [returned[0]["name"]]  # a scheduled run takes up a backup that is still running
        return [(item, each) for item, each, is_done in zip(items, returned, are_done, strict=True) if is_done]


class Change(NamedTuple):
    """A resource just after an event. For a volume's attach or detach, it also says who lists it on the server."""

    at: float
    event: str
    by: Outcome | None
    """None for what was there at the start, and for what a person did."""
    late_by: float
    """Seconds since the sender stopped waiting for the reply."""
    resource: Any
    """The model's own object, for the facts that never change."""
    name: str
    status: str
    metadata: dict
    description: str
    server: Any
    listed_by: frozenset

    @property
    def id(self):
        return self.resource.id

    @property
    def kind(self):
        return self.resource.noun

    @property
    def is_claim(self):
        return CLAIM in self.metadata or self.description.startswith(f"{CLAIM}=")

    @property
    def is_committed(self):
        return self.event != "gone" and not self.is_claim and not self.name.endswith(LOST)


class History:
    def __init__(self):
        self.outcomes = []
        self.changes = []
        self._notes = []

    def acting_for(self, outcome, late_by):
        """Changes made by the current task, and by those that it starts, are this run's doing."""
        _sender.set((outcome, late_by))

    def on_change(self, event, resource, server):
        by, late_by = _sender.get()
        lists = {"Nova": resource.id in server.volume_ids, "Cinder": resource.lists(server.id)} if server else {}
        listed_by = frozenset(service for service in lists if lists[service])
        state = (resource.name, resource.status, dict(resource.metadata), resource.description or "", server, listed_by)
        self.changes.append(Change(now(), event, by, late_by(), resource, *state))
        self.note(None, self.changes[-1])

    def successes(self, state, modules):
        """Triples of a run, an item that it reported as done, and the resource returned for it."""
        runs = [each for each in self.outcomes if each.call.module in modules and each.call.state == state]
        return [(outcome, item, returned) for outcome in runs for item, returned in outcome.successes()]

    def of(self, resource_id):
        return [change for change in self.changes if change.id == resource_id]

    def reservations_without_a_server(self):
        """Each reservation for a boot, and the time until which Nova didn't show its server. That may be for ever."""
        for reserved in self.changes:
            if reserved.event == "reserved":
                removals = (each for each in self.of(reserved.id) if each.event == "record removed")
                ends = [*self.of(reserved.server.id), *(each for each in removals if each.server is reserved.server)]
                yield reserved, min((each.at for each in ends), default=math.inf)

    def gone_by(self, moment):
        return {change.id for change in self.changes if change.event == "gone" and change.at <= moment}

    def note(self, outcome, *parts):
        self._notes.append((now(), outcome, parts))

    def trace(self):
        return [
            f"{at:8.3f} {outcome.label if outcome else 'cloud':6} {' '.join(map(_describe, parts))}"
            for at, outcome, parts in self._notes
        ]


def _describe(part):
    if isinstance(part, Request):
        return f"{part.method} {part.path}" + "".join(f" {key}={value}" for key, value in part.query.items())
    if isinstance(part, Change):
        claim = ", a claim" if part.is_claim else ""
        where = f", on {part.server.name} ({part.server.id[:8]}) by {sorted(part.listed_by)}" if part.server else ""
        return f"  {part.event}: {part.kind} {part.name} ({part.id}) is {part.status}{claim}{where}"
    return str(part)
