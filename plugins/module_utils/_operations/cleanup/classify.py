# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Telling an orphan from a volume that someone needs. Pure, and linear in the size of the project."""

from __future__ import annotations

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from ..._cloud.records import AttachmentRecord, Copy, Volume
from ..._errors import listed
from ..attachment.holders import removal
from ..copies.archive import REPLACED
from ..copies.scratch import is_spent
from .last_backup import as_before, is_last_backup, left_by_earlier_run
from .mark import marked_until
from .owners import THE_CLOUDS_OWN, owners_of
from .policy import Policy
from .proof import Proofs
from .survey import Survey

_IDLE_STATES = ("available", "error", "error_extending", "error_restoring", "error_managing")
_PARKED_STATES = {"awaiting-transfer": "It is being transferred.", "maintenance": "It is being migrated."}
_NO_MIGRATION = ("", "success", "error")
# A report gives its time in whole seconds.
_SECOND = timedelta(seconds=1)
_NONE: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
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
    copied_at: datetime | None = None
    """The time of its newest snapshot or backup."""
    has_never_existed: bool = False
    """Its creation is proven to have failed."""
    backup: Copy | None = None
    """What an earlier cleanup began before it was cut short. `volume` is then as that run saw it."""
    least_grace: timedelta = timedelta()
    """For a volume whose idle time can be counted only from its mark."""


@dataclass(frozen=True)
class _Finding:
    kind: str | None
    text: str
    """The evidence for the kind, or without a kind the reason to keep the volume."""


def _may_hide_a_detach(volume: Volume) -> bool:
    """Cinder's older way to attach leaves this key behind. Before Wallaby, its detach doesn't move `updated_at`."""
    return "readonly" in volume.metadata and "volume_type_id" not in volume.json


def classify(survey: Survey, policy: Policy) -> Iterator[Verdict]:
    """A verdict for each volume in scope, except those plainly in use that weren't asked about by id."""
    classifier = _Classifier(survey, policy)
    for volume in filter(policy.scope.covers, survey.volumes):
        if policy.scope.ids is not None or not classifier.is_plainly_in_use(volume):
            yield classifier.verdict(volume)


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
        for volume in survey.volumes:
            self._child_of[volume.json.get("source_volid")] = volume.id
            self._child_of[parent_of.get(volume.json.get("snapshot_id") or "")] = volume.id
        self._image_of = {parent_of.get(snapshot): image for snapshot, image in survey.images_by_snapshot.items()}
        self._backups_of: dict[str, list[Copy]] = defaultdict(list)
        for backup in survey.backups or ():
            self._backups_of[backup.volume_id].append(backup)
        self._copied_at: dict[str, datetime] = {}
        for copy in sorted((*survey.snapshots, *(survey.backups or ())), key=lambda copy: copy.created_at):
            if not is_last_backup(copy):
                self._copied_at[copy.origin_id] = copy.created_at
        self._proofs = Proofs(survey)

    def is_plainly_in_use(self, volume: Volume) -> bool:
        records = self._survey.records.get(volume.id, ())
        return volume.status == "in-use" and bool(records) and all(map(self._is_confirmed, records))

    def _is_confirmed(self, record: AttachmentRecord) -> bool:
        server = self._survey.servers.get(record.server_id)
        return server is not None and record.volume_id in server.volumes

    def verdict(self, volume: Volume) -> Verdict:
        now, backups = self._survey.now, self._backups_of.get(volume.id)
        backup = left_by_earlier_run(volume, filter(is_last_backup, backups), now) if backups else None
        volume = as_before(volume, backup) if backup else volume
        copied_at = self._copied_at.get(volume.id)
        active_at = max(volume.updated_at, copied_at) if copied_at else volume.updated_at
        idle = max(now - active_at, timedelta())
        records = self._survey.records.get(volume.id, ())
        stale = tuple(record for record in records if record.server_id in self._survey.deleted_server_ids)
        finding = self._find_held(volume, stale) or self._find_idle(volume)
        kind = finding.kind
        if kind is None:
            return Verdict(volume, idle, reason=finding.text)
        # What the report only describes needs no safeguard but its age.
        safeguard = None if kind == "stuck" else self._safeguard(volume, kind)
        if reason := safeguard or self._recent_activity(active_at, idle):
            return Verdict(volume, idle, reason=reason)
        if kind not in self._policy.kinds:
            return Verdict(volume, idle, kind, finding.text, f"Its kind, {kind}, isn't among `kinds`.")
        return Verdict(
            volume,
            idle,
            kind,
            finding.text,
            delete_after=marked_until(volume, kind, copied_at),
            stale_records=stale,
            snapshot_ids=frozenset(self._snapshots[volume.id]) if volume.id in self._snapshots else _NONE,
            copied_at=copied_at,
            has_never_existed=self._proofs.of_failure(volume) is not None,
            backup=backup,
            least_grace=self._policy.min_age if kind == "unattached" and _may_hide_a_detach(volume) else timedelta(),
        )

    def _recent_activity(self, active_at: datetime, idle: timedelta) -> str | None:
        if self._policy.idle_since and active_at >= self._policy.idle_since + _SECOND:
            return "Its last activity is more recent than idle_since."
        return "Its last activity is more recent than min_age." if idle < self._policy.min_age else None

    def _find_held(self, volume: Volume, stale: tuple[AttachmentRecord, ...]) -> _Finding | None:
        if stale:
            servers = listed(record.server_id for record in stale)
            return _Finding("stale_attachment", f"It is held by server {servers}, whose deletion Nova has on record.")
        if volume.status in _PARKED_STATES:
            return _Finding(None, _PARKED_STATES[volume.status])
        # A migration may leave both the volume and its twin `available`.
        if volume.is_shadow or volume.migration not in _NO_MIGRATION:
            return _Finding(None, _PARKED_STATES["maintenance"])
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
        if volume.is_scratch:
            if is_spent(volume, self._backups_of[volume.id], self._survey.now, is_spare=False):
                return _Finding("duplicate", "It is a temporary clone of a snapshot, which a backup left behind.")
            return _Finding(None, "It is a temporary clone of a snapshot, which a backup may still need.")
        if evidence := self._proofs.of_duplicate(volume):
            return _Finding("duplicate", evidence)
        if evidence := self._proofs.of_failure(volume):
            return _Finding("failed", evidence)
        evidence = f"No server holds it, and its state is {volume.status}. It may hold data."
        return _Finding("unattached", sys.intern(evidence))

    def _safeguard(self, volume: Volume, kind: str) -> str | None:
        owners = owners_of(volume)
        if volume.is_protected:
            return "It is protected."
        if kind != "stale_attachment" and not volume.is_claim and self._policy.described & {volume.id, volume.name}:
            return "The inventory describes it."
        if REPLACED in volume.name and kind == "unattached" and self._policy.scope.ids is None:
            return "A restore has replaced it, and keeps it until you delete it or name its id in `volumes`."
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
        if not (snapshots := self._snapshots.get(volume.id)):
            return None
        if not self._policy.cascade:
            return f"It has snapshots ({len(snapshots)}), and `cascade` is off."
        if image := self._image_of.get(volume.id):
            return f"Image {image.id} boots from a snapshot of it."
        if self._survey.backups is None:
            return "Its snapshots may be the source of recent backups, which the cloud doesn't let this user list."
        return None


def _unsticking(volume: Volume, records: Sequence[AttachmentRecord]) -> str:
    if half_made := [record for record in records if record.status != "attached"]:
        return f"check that its server has no such disk, then {removal(half_made[0].id)}"
    has_no_data = volume.status in ("creating", "downloading", "restoring-backup") or "deleting" in volume.status
    state = "in-use" if records else "error" if has_no_data else "available"
    return f"check its storage, then run `openstack volume set --state {state} {volume.id}`"
