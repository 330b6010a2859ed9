"""What really happened in one schedule, as the cloud and the rivals saw it."""

import math
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ansible_collections.stowage.openstack.plugins.module_utils._clock import now
from ansible_collections.stowage.openstack.plugins.module_utils._cloud.wire import Request
from ansible_collections.stowage.openstack.plugins.module_utils._metadata import CLAIM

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
        """Each item that was reported as done, with the volume returned for it."""
        if self.result is None:
            return []
        items = self.call.items
        if self.call.is_list:
            are_done = [each["outcome"] in ("ok", "changed") for each in self.result["outcomes"]]
        else:
            are_done = [not self.result.get("failed")]
        volumes = self.result["volumes"] or [None] * len(items)
        return [(item, volume) for item, volume, is_done in zip(items, volumes, are_done, strict=True) if is_done]


class Change(NamedTuple):
    """A volume just after an event, and for an attach or detach, who lists it on the server."""

    at: float
    event: str
    by: Outcome | None
    late_by: float
    """Seconds since the sender stopped waiting for the reply."""
    volume_id: str
    name: str
    status: str
    is_claim: bool
    server: str | None
    listed_by: frozenset


class History:
    def __init__(self):
        self.outcomes = []
        self.changes = []
        self._notes = []

    def acting_for(self, outcome, late_by):
        """Changes made by the current task, and by those that it starts, are this run's doing."""
        _sender.set((outcome, late_by))

    def on_change(self, event, volume, server=None):
        by, late_by = _sender.get()
        lists = {"Nova": volume.id in server.volume_ids, "Cinder": volume.lists(server.id)} if server else {}
        listed_by = frozenset(service for service in lists if lists[service])
        state = (volume.id, volume.name, volume.status, CLAIM in volume.metadata, server and server.name, listed_by)
        self.changes.append(Change(now(), event, by, late_by(), *state))
        self.note(None, self.changes[-1])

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
        where = f", on {part.server} by {sorted(part.listed_by)}" if part.server else ""
        return f"  {part.event}: {part.name} ({part.volume_id}) is {part.status}{claim}{where}"
    return str(part)
