# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""From a wish and what is seen, to the steps that fulfil it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ..._cloud.microversions import Feature
from ..._cloud.records import Volume
from ..._cloud.wire import Json
from ..._engine.job import FOREVER, Plan
from ..._engine.tracker import Pending
from ..._errors import Code, Failure, invalid, listed, quoted
from ..._metadata import CLAIM, MARK, PREFIX, PROTECTED
from ..._text import folded
from ..claim import SettleClaims
from ..lease import heir
from ..lookup import Named, assumed, refuse_an_id_as_name
from ..states import refuse_if_an_image_needs, refuse_if_in_error, until_at_rest, until_it_leaves, until_ready
from .properties import PROPERTIES
from .rounding import rounding, smallest_size, usually_rounded
from .source import warning_about
from .steps import (
    Create,
    Delete,
    Extend,
    RemoveMetadata,
    Retype,
    SetMetadata,
    SetProperty,
    Step,
    VolumeObservation,
    has_type,
)
from .wish import Source, VolumeWish

VolumePlan = Plan[VolumeObservation, Step]

_SOURCE_FIELDS = {"image": "imageRef", "snapshot": "snapshot_id", "volume": "source_volid", "backup": "backup_id"}
_DELETABLE = frozenset({"available", "error", "error_restoring", "error_extending", "error_managing"})


def plan_volume(wish: VolumeWish, seen: VolumeObservation, *, is_check: bool = False) -> VolumePlan:
    named = seen.named
    if named.claims and not named.volume and not named.is_being_deleted:
        after = Named(heir(named.claims)) if wish.is_present else Named()
        return Plan(replace(seen, named=after), (SettleClaims(),), shelf_life=FOREVER)
    if not wish.is_present:
        return _plan_deletion(wish, seen)
    if named.volume is None:
        return _plan_creation(wish, seen, is_check=is_check)
    steps = tuple(_changes(wish, named.volume, seen))
    needs_rest = any(isinstance(step, Retype | Extend) or _needs_detach(step) for step in steps)
    busy = until_ready(named.volume) or (until_at_rest(named.volume) if needs_rest else None)
    if needs_rest and named.volume.is_migrating:
        busy = Pending("Cinder to finish a migration")
    warning = warning_about(wish.source, named.volume, seen.named_sources) if wish.source else None
    return Plan(_after(seen, named.volume, steps), steps, named.unsettled or busy, warning=warning)


def _plan_creation(wish: VolumeWish, seen: VolumeObservation, *, is_check: bool) -> VolumePlan:
    source, busy, assumption = wish.source, None, None
    refuse_an_id_as_name("volume", wish.name)
    if not (wish.name and (source or wish.size)):
        cure = "check the name, or give a `size` or a source to create it"
        return Plan(seen, assumption=assumed("volume", wish.name, is_check=is_check, cure=cure))
    fields: Json = {"name": wish.name, "size": _size(wish, seen)}
    fields |= {PROPERTIES[name].key: value for name, value in wish.properties.items() if not PROPERTIES[name].action}
    fields["metadata"] = {key: value for key, value in wish.metadata.items() if value is not None}
    fields["availability_zone"] = _zone(wish, seen)
    if source and seen.source:
        fields[_SOURCE_FIELDS[source.kind]] = seen.source.id
        busy = _until_source_is_usable(source, seen)
    elif source and seen.is_source_unsettled:
        busy = Pending("the source volume to be created")
    elif source:
        assumption = assumed(source.kind, source.name_or_id, is_check=is_check)
    if source and source.kind == "backup":
        seen.offer.pick([Feature.VOLUME_FROM_BACKUP])
    _check_multiattach(wish, seen.volume_type.is_multiattach if seen.volume_type else None)
    if wish.volume_type and seen.volume_type:
        fields["volume_type"] = seen.volume_type.id
    fields = {key: value for key, value in fields.items() if value is not None}
    new = Volume(fields | _predicted_fields(wish, seen))
    later = list(_changes(replace(wish, size=None), new, seen))
    if source and source.kind == "backup":  # a restore replaces the metadata
        later.append(SetMetadata(fields["metadata"]))
    steps = (Create(fields), *later)
    return Plan(
        _after(seen, new, steps), steps, seen.named.unsettled or busy, shelf_life=FOREVER, assumption=assumption
    )


def _predicted_fields(wish: VolumeWish, seen: VolumeObservation) -> Json:
    source, volume_type = seen.source, seen.volume_type
    is_bootable = bool(wish.source and wish.source.kind == "image")
    is_multiattach = volume_type.is_multiattach if volume_type else None
    if isinstance(source, Volume):
        is_bootable = source.is_bootable
        is_multiattach = is_multiattach if volume_type else source.is_multiattach
    elif wish.source and wish.source.kind != "image" and "is_bootable" in wish.properties:
        is_bootable = not wish.properties["is_bootable"]  # unknown, so plan on having to set it
    return {
        "status": "available",
        "attachments": [],
        "volume_type": volume_type.name if volume_type else None,
        "bootable": is_bootable,
        "multiattach": bool(wish.is_multiattach) if is_multiattach is None else is_multiattach,
    }


def _size(wish: VolumeWish, seen: VolumeObservation) -> int | None:
    if wish.source and seen.source and wish.size and wish.size < seen.source.size:
        raise Failure(Code.CANNOT_SHRINK, f"its source {wish.source.kind} needs {seen.source.size} GiB")
    return wish.size or (seen.source.size if seen.source else None)


def _zone(wish: VolumeWish, seen: VolumeObservation) -> str | None:
    if wish.zone and wish.zone not in seen.zones:
        cause = f"Cinder has no availability zone {quoted(wish.zone)}"
        raise Failure(Code.NOT_FOUND, cause, f"choose from {listed(seen.zones)}")
    follows_source = wish.source is not None and wish.source.kind in ("snapshot", "volume")
    return wish.zone or (wish.preferred_zone if wish.preferred_zone in seen.zones and not follows_source else None)


def _until_source_is_usable(source: Source, seen: VolumeObservation) -> Pending | None:
    assert seen.source
    if source.kind == "volume":
        return until_at_rest(seen.source)
    refuse_if_in_error(source.kind, seen.source)
    if seen.source.status in ("available", "active"):
        return None
    if source.kind == "image" and seen.source.status not in ("saving", "uploading", "importing"):
        cause = f"image {seen.source.id} is in state {seen.source.status}"
        raise Failure(Code.NEEDS_A_PERSON, cause, "use an image that is active")
    return until_it_leaves(source.kind, seen.source)


def _check_multiattach(wish: VolumeWish, is_multiattach: bool | None) -> None:
    if None not in (wish.is_multiattach, is_multiattach) and wish.is_multiattach != is_multiattach:
        cause = f"multiattach comes from the volume type, and this one {'has' if is_multiattach else 'lacks'} it"
        raise Failure(Code.CANNOT_CHANGE, cause, "set `volume_type` to one that fits `is_multiattach`")


def _changes(wish: VolumeWish, volume: Volume, seen: VolumeObservation) -> Iterator[Step]:
    if wish.zone and wish.zone != volume.zone:
        raise Failure(Code.CANNOT_CHANGE, f"it is in availability zone {quoted(volume.zone)}, which can't change")
    if seen.namesakes:
        cause = f"volume {listed(each.id for each in seen.namesakes)} already has the name that it is to get"
        raise Failure(Code.AMBIGUOUS_NAME, cause, "rename that one first, or choose another name")
    yield from _metadata_changes(wish, volume, seen)
    for name, value in wish.properties.items():
        if value != PROPERTIES[name].read(volume):
            if PROPERTIES[name].needs_detach and volume.attachments:
                raise Failure(Code.IN_USE, f"`{name}` can't change while it is attached")
            yield SetProperty(name, value)
    yield from _type_change(wish, volume, seen)
    if wish.size and wish.size < smallest_size(volume) and wish.size != seen.rounded_from:
        hint = (
            ", as storage that rounds sizes up may have given it that"
            if volume.size == usually_rounded(wish.size)
            else ""
        )
        cause = f"it has {volume.size} GiB and can't shrink to {wish.size}"
        raise Failure(Code.CANNOT_SHRINK, cause, f"ask for {volume.size} GiB or more{hint}")
    if wish.size and wish.size > volume.size:
        seen.offer.pick([Feature.ONLINE_EXTEND] if volume.attachments else [])
        yield Extend(wish.size)


def _needs_detach(step: Step) -> bool:
    return isinstance(step, SetProperty) and PROPERTIES[step.name].needs_detach


def _metadata_changes(wish: VolumeWish, volume: Volume, seen: VolumeObservation) -> Iterator[Step]:
    found = volume.metadata
    wanted: dict[str, str | None] = {MARK: None, CLAIM: None}
    if seen.is_just_restored:
        wanted |= {key: None for key in found if key.startswith(PREFIX) and found[key] != volume.id}
    is_protected = volume.is_protected and PROTECTED not in wanted
    if wish.is_protected and not is_protected:
        if seen.dies_with:
            cause = f"server {listed(seen.dies_with)} has it with delete_on_termination, which ignores protection"
            raise Failure(Code.CANNOT_CHANGE, cause, "first set `delete_on_termination: false` with server_volume")
        wanted[PROTECTED] = volume.id
    elif wish.is_protected is False or not is_protected:
        wanted[PROTECTED] = None
    wanted |= rounding(seen.rounded_from or volume.size, volume.size)
    wanted |= wish.metadata
    # Removals come first, because on MySQL one also takes the keys that differ from it only in case.
    for key in (key for key, value in wanted.items() if value is None and key in found):
        _refuse_to_lose_a_twin(key, found.keys() - wanted.keys())
        yield RemoveMetadata(key)
    if differing := {key: value for key, value in wanted.items() if value is not None and found.get(key) != value}:
        yield SetMetadata(differing)


def _refuse_to_lose_a_twin(key: str, unnamed_keys: Iterable[str]) -> None:
    for twin in unnamed_keys:
        if folded(twin) == folded(key):
            cause = (
                f"removing the metadata key {quoted(key)} would remove {quoted(twin)} too, as the cloud ignores case"
            )
            raise Failure(Code.CANNOT_CHANGE, cause, f"name {quoted(twin)} in `metadata` too, with its value or null")


def _type_change(wish: VolumeWish, volume: Volume, seen: VolumeObservation) -> Iterator[Step]:
    wanted = seen.volume_type if wish.volume_type else None
    if wanted is None or has_type(volume, wanted):
        _check_multiattach(wish, volume.is_multiattach)
        return
    if wish.retype == "refuse":
        raise Failure(Code.RETYPE_REFUSED, f"it has type {quoted(volume.volume_type)}, not {quoted(wanted.name)}")
    _check_multiattach(wish, wanted.is_multiattach)
    if volume.attachments and wanted.is_multiattach not in (None, volume.is_multiattach):
        raise Failure(Code.IN_USE, "multiattach can't be turned on or off while it is attached")
    yield Retype(wanted, may_migrate=wish.retype == "migrate")


def _plan_deletion(wish: VolumeWish, seen: VolumeObservation) -> VolumePlan:
    gone = replace(seen, named=Named())
    volume = seen.volume
    if volume is None:
        return Plan(gone, busy=seen.named.unsettled)
    if wish.properties.get("name", volume.name) != volume.name:
        raise invalid(f"that id is of the volume {quoted(volume.name)}, which isn't `name`", "correct one of the two")
    if volume.is_protected or wish.is_protected:
        raise Failure(Code.PROTECTED, "it is protected" if volume.is_protected else "the task says `is_protected`")
    if volume.group_id:
        raise Failure(Code.IN_USE, f"it belongs to group {volume.group_id}", "remove it from the group first")
    if seen.snapshots and not wish.cascade:
        staying = [snapshot.id for snapshot in seen.snapshots if snapshot.status != "deleting"]
        if staying:
            raise Failure(Code.HAS_SNAPSHOTS, f"it has snapshots ({listed(staying)})")
    for snapshot in seen.snapshots:
        refuse_if_an_image_needs(snapshot, seen.images)
    claims = [claim for claim in seen.named.claims if claim.status != "deleting" and not claim.attachments]
    steps = (*(Delete(claim.id) for claim in claims), Delete(volume.id, wish.cascade))
    waits = [seen.named.unsettled, *map(_until_deletable, (volume, *claims))]
    waits += [until_it_leaves("snapshot", each) for each in seen.snapshots if each.status not in ("available", "error")]
    for snapshot in seen.snapshots:
        if snapshot.status == "error_deleting":
            refuse_if_in_error("snapshot", snapshot)
    return Plan(gone, steps, next(filter(None, waits), None))


def _until_deletable(volume: Volume) -> Pending | None:
    if volume.attachments and volume.status != "detaching":
        raise Failure(Code.IN_USE, f"it is attached to server {listed(volume.attachments)}")
    if volume.status in ("reserved", "attaching", "in-use"):
        held = Failure(Code.IN_USE, f"it is in state {volume.status}, so a server holds it, perhaps a shelved one")
        return Pending(f"the volume to leave state {volume.status}", held, patience=2)
    return None if volume.status in _DELETABLE else until_at_rest(volume)


def _after(seen: VolumeObservation, volume: Volume, steps: tuple[Step, ...]) -> VolumeObservation:
    for step in steps:
        match step:
            case SetProperty(name, value):
                volume = PROPERTIES[name].predict(volume, value)
            case SetMetadata(metadata):
                volume = volume.having(metadata={**volume.metadata, **metadata})
            case RemoveMetadata(key):
                volume = volume.having(metadata={k: v for k, v in volume.metadata.items() if k != key})
            case Retype(new, _):
                is_multiattach = volume.is_multiattach if new.is_multiattach is None else new.is_multiattach
                volume = volume.having(volume_type=new.name, multiattach=is_multiattach)
            case Extend(size):
                volume = volume.having(size=size)
    return replace(seen, named=Named(volume), is_just_restored=False)
