# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Telling an orphan from a volume that someone needs. Pure, and linear in the size of the project."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from ..._cloud.records import AttachmentRecord, Volume
from ..._errors import listed
from ..._metadata import CINDERS_OWN, PREFIX
from ..attachment.holders import removal
from ..claim import LOST
from .mark import marked_until
from .owners import THE_CLOUDS_OWN, owners_of
from .policy import Policy
from .survey import Survey

_UNTOUCHED = timedelta(minutes=10)
_RETRY_WINDOW = timedelta(days=1)
_IDLE_STATES = ("available", "error", "error_extending", "error_restoring", "error_managing")
_PARKED_STATES = {"awaiting-transfer": "It is being transferred.", "maintenance": "It is being migrated."}


@dataclass(frozen=True)
class Verdict:
    volume: Volume
    idle: timedelta
    kind: str | None = None
    evidence: str = ""
    reason: str | None = None
    """Why it is kept. Without one it is an orphan."""
    delete_after: datetime | None = None
    stale_records: tuple[AttachmentRecord, ...] = ()
    snapshot_ids: frozenset[str] = frozenset()


@dataclass(frozen=True)
class _Finding:
    kind: str | None
    text: str
    """The evidence for the kind, or without a kind the reason to keep the volume."""


def classify(survey: Survey, policy: Policy) -> Iterator[Verdict]:
    """A verdict for each volume in scope, except those plainly in use that weren't asked about by id."""
    classifier = _Classifier(survey, policy)
    for volume in filter(policy.scope.covers, survey.volumes):
        if policy.scope.ids is not None or not classifier.is_plainly_in_use(volume):
            yield classifier.verdict(volume)


def is_untouched(volume: Volume) -> bool:
    """Attach and detach move `updated_at`."""
    return volume.updated_at - volume.created_at <= _UNTOUCHED


class _Classifier:
    def __init__(self, survey: Survey, policy: Policy) -> None:
        self._survey = survey
        self._policy = policy
        self._in_nova = {volume_id: server for server in survey.servers.values() for volume_id in server.volumes}
        self._snapshots: dict[str, set[str]] = defaultdict(set)
        for snapshot in survey.snapshots:
            self._snapshots[snapshot.volume_id].add(snapshot.id)
        parent_of = {snapshot.id: snapshot.volume_id for snapshot in survey.snapshots}
        self._child_of: dict[str | None, str] = {}
        self._committed: dict[Hashable, str] = {}
        self._attached_alike: dict[Hashable, list[tuple[datetime, str]]] = defaultdict(list)
        for volume in survey.volumes:
            self._child_of[volume.json.get("source_volid")] = volume.id
            self._child_of[parent_of.get(volume.json.get("snapshot_id") or "")] = volume.id
            if not volume.is_claim and volume.status != "deleting":
                self._committed[volume.project_id, volume.name] = volume.id
            if volume.name and volume.id in self._in_nova and volume.status in ("in-use", "reserved"):
                self._attached_alike[_likeness(volume)].append((volume.created_at, volume.id))
        for alike in self._attached_alike.values():
            alike.sort()

    def is_plainly_in_use(self, volume: Volume) -> bool:
        records = self._survey.records.get(volume.id, ())
        return volume.status == "in-use" and bool(records) and all(map(self._is_confirmed, records))

    def _is_confirmed(self, record: AttachmentRecord) -> bool:
        server = self._survey.servers.get(record.server_id)
        return server is not None and record.volume_id in server.volumes

    def verdict(self, volume: Volume) -> Verdict:
        idle = max(self._survey.now - volume.updated_at, timedelta())
        records = self._survey.records.get(volume.id, ())
        stale = tuple(record for record in records if record.server_id in self._survey.deleted_server_ids)
        finding = self._find_held(volume, stale) or self._find_idle(volume)
        if finding.kind is None:
            return Verdict(volume, idle, reason=finding.text)
        # What the report only describes needs no safeguard but its age.
        reason = None if finding.kind == "stuck" else self._safeguard(volume, finding.kind)
        if not reason and idle < self._policy.min_age:
            reason = "Its last activity is more recent than min_age."
        if reason:
            return Verdict(volume, idle, reason=reason)
        if finding.kind not in self._policy.kinds:
            return Verdict(volume, idle, finding.kind, finding.text, f"Its kind, {finding.kind}, isn't among `kinds`.")
        snapshot_ids = frozenset(self._snapshots.get(volume.id, ()))
        until = marked_until(volume, finding.kind)
        return Verdict(volume, idle, finding.kind, finding.text, None, until, stale, snapshot_ids)

    def _find_held(self, volume: Volume, stale: tuple[AttachmentRecord, ...]) -> _Finding | None:
        if stale:
            servers = listed(record.server_id for record in stale)
            return _Finding("stale_attachment", f"It is held by server {servers}, whose deletion Nova has on record.")
        if volume.status in _PARKED_STATES:
            return _Finding(None, _PARKED_STATES[volume.status])
        records = self._survey.records.get(volume.id, ())
        server = self._in_nova.get(volume.id)
        is_passing = volume.status not in (*_IDLE_STATES, "in-use", "reserved")
        if is_passing and not (server and server.status == "BUILD"):
            return _Finding("stuck", f"It is in state {volume.status}. An operator can {_unsticking(volume, records)}.")
        if server:
            return _Finding(None, f"Nova lists it on server {server.id}, which is {server.status}.")
        for record in records:
            if record.server_id in self._survey.servers:
                return _Finding(None, f"Cinder has it held by server {record.server_id}, though Nova doesn't list it.")
            holder = f"server {record.server_id}" if record.server_id else "a host"
            return _Finding(None, f"It is held by {holder}, which isn't proven gone. If it is, {removal(record.id)}.")
        if volume.status not in _IDLE_STATES:
            return _Finding(None, f"It is in state {volume.status}, and its holder can't be seen.")
        return None

    def _find_idle(self, volume: Volume) -> _Finding:
        if is_untouched(volume):
            if volume.is_claim and volume.name.endswith(LOST):
                return _Finding("duplicate", "It lost a race for its name, was withdrawn, and was never used.")
            if volume.is_claim and (winner := self._committed.get((volume.project_id, volume.name))):
                return _Finding("duplicate", f"It lost a race for its name to volume {winner}, and was never used.")
            if twin := self._attached_twin(volume):
                return _Finding(
                    "duplicate",
                    f"It is untouched since its creation, and has the name, source and metadata of attached volume "
                    f"{twin}, which was created within a day of it.",
                )
            if volume.status == "error":
                return _Finding("failed", "It is in state error, and untouched since its creation.")
        return _Finding("unattached", f"No server holds it, and its state is {volume.status}. It may hold data.")

    def _attached_twin(self, volume: Volume) -> str | None:
        alike = self._attached_alike.get(_likeness(volume), []) if self._attached_alike else []
        index = bisect_left(alike, (volume.created_at - _RETRY_WINDOW, ""))
        return alike[index][1] if index < len(alike) and alike[index][0] <= volume.created_at + _RETRY_WINDOW else None

    def _safeguard(self, volume: Volume, kind: str) -> str | None:
        owners = owners_of(volume)
        if volume.is_protected:
            return "It is protected."
        if own := owners & THE_CLOUDS_OWN.keys():
            return THE_CLOUDS_OWN[min(own)]
        if kind != "duplicate" and (others := owners - self._policy.included_owners):
            return f"It is managed by {listed(others)}, which isn't among `include_managed_by`."
        return None if kind == "stale_attachment" else self._dependant(volume)

    def _dependant(self, volume: Volume) -> str | None:
        if volume.group_id:
            return f"It belongs to group {volume.group_id}."
        if child := self._child_of.get(volume.id):
            return f"Volume {child} was made from it."
        if (snapshots := self._snapshots.get(volume.id)) and not self._policy.cascade:
            return f"It has snapshots ({len(snapshots)}), and `cascade` is off."
        return None


def _likeness(volume: Volume) -> Hashable:
    json = volume.json
    source = (
        json.get("snapshot_id"),
        json.get("source_volid"),
        (json.get("volume_image_metadata") or {}).get("image_id"),
    )
    users = (pair for pair in volume.metadata.items() if not (pair[0].startswith(PREFIX) or pair[0] in CINDERS_OWN))
    return volume.project_id, volume.name, source, frozenset(users)


def _unsticking(volume: Volume, records: Sequence[AttachmentRecord]) -> str:
    if half_made := [record for record in records if record.status != "attached"]:
        return f"check that its server has no such disk, then {removal(half_made[0].id)}"
    has_no_data = volume.status in ("creating", "downloading", "restoring-backup") or "deleting" in volume.status
    state = "in-use" if records else "error" if has_no_data else "available"
    return f"check its storage, then run `openstack volume set --state {state} {volume.id}`"
