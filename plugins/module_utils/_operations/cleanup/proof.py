# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""What proves that a volume holds nobody's data. Each function gives the evidence, or None if there is any doubt."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from datetime import datetime, timedelta

from ..._cloud.records import Volume
from ..._metadata import CINDERS_OWN, PREFIX
from ..._option_types import is_id
from ..claim import LOST
from .last_backup import is_last_backup
from .survey import Survey

# These spans prove nothing: a volume can be filled within minutes. They only cast doubt on a proof.
_TIME_TO_CREATE = timedelta(minutes=10)
_TIME_TO_RETRY = timedelta(days=1)
# Cinder writes its message just before it sets the state.
_TIME_TO_FAIL = timedelta(seconds=2)

_KUBERNETES_NAME = re.compile(r"(?:.+-dynamic-)?pvc-(.{36})")
_HOST = "os-vol-host-attr:host"


class Proofs:
    def __init__(self, survey: Survey) -> None:
        self._failed_at = survey.failed_creations
        self._possibly_used_ids = survey.possibly_used_ids
        self._first_copy_at: dict[str, datetime] = {}
        for copy in sorted((*survey.snapshots, *(survey.backups or ())), key=lambda copy: copy.created_at):
            if not is_last_backup(copy):
                self._first_copy_at.setdefault(copy.origin_id, copy.created_at)
        in_nova = {volume_id for server in survey.servers.values() for volume_id in server.volumes}
        self._committed: dict[Hashable, list[Volume]] = defaultdict(list)
        self._attached: dict[Hashable, list[Volume]] = defaultdict(list)
        claimed = {volume.name for volume in survey.volumes if volume.is_claim}
        for volume in survey.volumes:
            if volume.name in claimed and not volume.is_claim and volume.status != "deleting":
                self._committed[volume.project_id, volume.name].append(volume)
            if volume.id in in_nova and volume.status in ("in-use", "reserved") and _has_unique_name(volume):
                self._attached[volume.project_id, volume.name].append(volume)

    def of_duplicate(self, volume: Volume) -> str | None:
        evidence = self._of_lost_claim(volume) if volume.is_claim else self._of_retry(volume)
        return evidence if evidence and not self._may_have_been_used(volume) else None

    def of_failure(self, volume: Volume) -> str | None:
        """Cinder gives a volume its `service_uuid` when the creation succeeds. One that it adopted never gets one."""
        json = volume.json
        if volume.status != "error" or json.get("service_uuid") or self._shows_use(volume):
            return None
        failed_at = self._failed_at.get(volume.id)
        if failed_at and volume.updated_at <= failed_at + _TIME_TO_FAIL:
            return "Cinder reports that its creation failed, and nothing has happened to it since."
        if _HOST in json and json[_HOST] is None:
            return "It is in state error, and Cinder never placed it on any storage."
        # A failed clone leaves no message, but its source shows that it wasn't adopted.
        is_clone = json.get("snapshot_id") or json.get("source_volid")
        if is_clone and "service_uuid" in json and not self._may_have_been_used(volume):
            return "It is in state error, and Cinder never finished creating it from its source."
        return None

    def _of_lost_claim(self, claim: Volume) -> str | None:
        if claim.name.endswith(LOST):
            return "It lost a race for its name and was withdrawn, so no task ever returned it."
        # Some drivers put the key back on a volume that won. One that came second can't have won.
        winner = self._only_original(claim, self._committed)
        if winner and winner.created_at <= claim.created_at:
            return f"It lost a race for its name to volume {winner.id}, so no task ever returned it."
        return None

    def _of_retry(self, volume: Volume) -> str | None:
        twin = self._only_original(volume, self._attached)
        if twin is None or _request(twin) != _request(volume) or twin.size < volume.size:
            return None
        # An older Cinder doesn't note `src_backup_id`. There, only its age shows that a volume is no restore.
        may_be_a_restore = "volume_type_id" not in volume.json and volume.created_at > twin.created_at
        if may_be_a_restore or abs(twin.created_at - volume.created_at) > _TIME_TO_RETRY:
            return None
        return (
            f"Kubernetes gives this name to one volume only, and that is attached volume {twin.id}. "
            "They have the same type, zone, source and metadata."
        )

    def _only_original(self, volume: Volume, namesakes: dict[Hashable, list[Volume]]) -> Volume | None:
        """A restore brings along the name and metadata, so neither of the two may be made from the other's backup."""
        found: Sequence[Volume] = namesakes.get((volume.project_id, volume.name), ())
        if len(found) != 1 or "src_backup_id" in volume.metadata:
            return None
        copied_at = self._first_copy_at.get(found[0].id)
        return None if copied_at and copied_at <= volume.created_at else found[0]

    def _shows_use(self, volume: Volume) -> bool:
        # Cinder's older way to attach leaves its own keys behind.
        return volume.id in self._first_copy_at or not CINDERS_OWN.isdisjoint(volume.metadata)

    def _may_have_been_used(self, volume: Volume) -> bool:
        has_changed_later = volume.updated_at - volume.created_at > _TIME_TO_CREATE
        return has_changed_later or self._shows_use(volume) or volume.id in self._possibly_used_ids


def _has_unique_name(volume: Volume) -> bool:
    match = _KUBERNETES_NAME.fullmatch(volume.name)
    return match is not None and is_id(match[1])


def _request(volume: Volume) -> Hashable:
    """What two tries of one request have in common."""
    json = volume.json
    image_id = (json.get("volume_image_metadata") or {}).get("image_id")
    source = json.get("snapshot_id"), json.get("source_volid"), image_id
    users = (pair for pair in volume.metadata.items() if not (pair[0].startswith(PREFIX) or pair[0] in CINDERS_OWN))
    return json.get("user_id"), volume.volume_type, volume.zone, volume.description, source, frozenset(users)
