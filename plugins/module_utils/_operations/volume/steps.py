# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""What is seen of a volume, the writes that change it, and the verdicts on those that the cloud does later."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..._cloud.microversions import Offer
from ..._cloud.records import Copy, Image, Stored, Volume, VolumeType
from ..._cloud.wire import Json
from ..._engine.job import Write
from ..._engine.tracker import Pending
from ..._errors import Code, Failure
from ..claim import SettleClaims
from ..lookup import Named
from ..states import AT_REST, refuse_if_in_error, until_it_leaves, until_ready

_TIME_TO_FINISH_A_MIGRATION = 300


@dataclass(frozen=True)
class VolumeObservation:
    """Beyond the volume, each field is filled in only when the plan needs it."""

    named: Named
    offer: Offer
    volume_type: VolumeType | None = None
    source: Stored | None = None
    is_source_unsettled: bool = False
    named_sources: tuple[Stored, ...] = ()
    """All that the source's name stands for, when the volume exists and that name isn't plainly its source."""
    namesakes: tuple[Volume, ...] = ()
    """The other volumes that have the name which this one is to get."""
    zones: tuple[str, ...] = ()
    snapshots: tuple[Copy, ...] = ()
    images: Mapping[str, Image] = field(default_factory=dict)
    """By the id of a snapshot that they boot from."""
    dies_with: tuple[str, ...] = ()
    """The servers that have it with delete_on_termination."""
    is_just_restored: bool = False
    rounded_from: int | None = None
    """The size that it was created with, where this run has seen that."""

    @property
    def volume(self) -> Volume | None:
        return self.named.volume


@dataclass(frozen=True)
class Create(Write):
    fields: Json = field(compare=False)
    purpose = "create it"


@dataclass(frozen=True)
class SetProperty(Write):
    name: str
    value: object
    purpose = "set its `{name}`"


@dataclass(frozen=True)
class SetMetadata(Write):
    metadata: Mapping[str, str]
    purpose = "set its metadata"


@dataclass(frozen=True)
class RemoveMetadata(Write):
    key: str
    purpose = "remove the metadata key {key}"


@dataclass(frozen=True)
class Retype(Write):
    volume_type: VolumeType
    may_migrate: bool
    purpose = "change its type to {volume_type.name}"


@dataclass(frozen=True)
class Extend(Write):
    size: int
    purpose = "grow it to {size} GiB"


@dataclass(frozen=True)
class Delete(Write):
    volume_id: str
    cascade: bool = False
    purpose = "delete it"


Step = Create | SettleClaims | SetProperty | SetMetadata | RemoveMetadata | Retype | Extend | Delete


def step_moves_data(step: Step) -> bool:
    return (isinstance(step, Create) and "backup_id" in step.fields) or (isinstance(step, Retype) and step.may_migrate)


def has_type(volume: Volume, volume_type: VolumeType) -> bool:
    """Cinder shows a type by its name, or sometimes by its id."""
    return volume.volume_type in (volume_type.name, volume_type.id)


def judge_creation(volume: Volume | None) -> Pending | None:
    if volume is None:
        return None
    # Cinder says `available` an instant before it records this, and an attach in between crashes in Nova.
    if volume.status == "available" and volume.json.get("service_uuid", "") is None:
        return Pending("Cinder to record the volume's back end", patience=2, is_optional=True)
    return until_ready(volume)


def judge_change(step: Extend | Retype, before: Volume, volume: Volume | None) -> Pending | None:
    """By the wanted value: a change that fails ends in the same state as one that works."""
    if volume is None:
        raise Failure(Code.NOT_FOUND, "it was deleted meanwhile", "run the task again to create it anew")
    refuse_if_in_error("volume", volume)
    is_done = volume.size >= step.size if isinstance(step, Extend) else has_type(volume, step.volume_type)
    if volume.status in ("extending", "retyping") or not (is_done or volume.status in AT_REST):
        return until_it_leaves("volume", volume)
    needs_migration = isinstance(step, Retype) and not step.may_migrate
    rolled_back = Failure(
        Code.ROLLED_BACK,
        f"Cinder accepted the request to {step}, then rolled it back",
        "set `retype: migrate` if the data may move to another back end" if needs_migration else None,
    )
    # Before Yoga, an attached volume looks detached while Cinder finishes its migration. A failed one never does.
    if step_moves_data(step) and before.attachments and not volume.attachments:
        waiting_for = "Cinder to finish the migration"
        if is_done:
            return Pending(waiting_for, patience=_TIME_TO_FINISH_A_MIGRATION / 10, is_optional=True)
        return Pending(waiting_for, rolled_back, patience=_TIME_TO_FINISH_A_MIGRATION)
    if is_done:
        return None
    if volume.is_migrating:
        return Pending("Cinder to finish the migration")
    raise rolled_back
