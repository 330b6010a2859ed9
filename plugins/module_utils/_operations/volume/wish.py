# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""What a task wants of one volume."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..._cloud.wire import Json
from ..._errors import invalid
from ..._options import STATE, Options, Spec, at_least, metadata_of, short_text
from ..lookup import reference

SOURCES = ("image", "snapshot", "volume", "backup")
_LARGEST_SIZE = 2**31 - 1

ITEM: Spec = {
    **STATE,
    "name": {"type": "str", "aliases": ["display_name"]},
    "size": {"type": "int"},
    "description": {"type": "str", "aliases": ["display_description"]},
    "volume_type": {"type": "str"},
    "availability_zone": {"type": "str"},
    "image": {"type": "str"},
    "snapshot": {"type": "str", "aliases": ["snapshot_id"]},
    "volume": {"type": "str", "aliases": ["source_volume"]},
    "backup": {"type": "str"},
    "is_bootable": {"type": "bool", "aliases": ["bootable"]},
    "is_multiattach": {"type": "bool"},
    "is_readonly": {"type": "bool"},
    "is_protected": {"type": "bool"},
    "metadata": {"type": "dict"},
    "scheduler_hints": {"type": "dict"},
    "retype": {"type": "str", "choices": ["refuse", "in_place", "migrate"]},
    "cascade": {"type": "bool"},
}


@dataclass(frozen=True)
class Source:
    kind: str
    name_or_id: str


@dataclass(frozen=True)
class VolumeWish:
    """None leaves a property alone."""

    name: str
    is_present: bool = True
    size: int | None = None
    description: str | None = None
    volume_type: str | None = None
    zone: str | None = None
    source: Source | None = None
    is_bootable: bool | None = None
    is_multiattach: bool | None = None
    is_readonly: bool | None = None
    is_protected: bool | None = None
    metadata: Mapping[str, str | None] = field(default_factory=dict)
    scheduler_hints: Json | None = None
    retype: str = "refuse"
    cascade: bool = False
    preferred_zone: str | None = None
    """For a new volume, if Cinder has a zone of that name."""


def wish_from(entry: Options, *, is_check: bool) -> VolumeWish:
    name = reference(entry, "name", is_check=is_check)
    sources = [Source(kind, short_text(entry, kind) or "") for kind in SOURCES if entry[kind]]
    if len(sources) > 1:
        raise invalid(f"{name} has both `{sources[0].kind}` and `{sources[1].kind}` as its source", "keep one")
    is_present = entry["state"] != "absent"
    size = at_least(entry, "size", 1) if is_present else None
    if size and size > _LARGEST_SIZE:
        raise invalid(f"`size` is {size}", "give it in GiB")
    return VolumeWish(
        name=name,
        is_present=is_present,
        size=size,
        description=short_text(entry, "description"),
        volume_type=short_text(entry, "volume_type"),
        zone=short_text(entry, "availability_zone"),
        source=next(iter(sources), None),
        is_bootable=entry["is_bootable"],
        is_multiattach=entry["is_multiattach"],
        is_readonly=entry["is_readonly"],
        is_protected=entry["is_protected"],
        metadata=metadata_of(entry["metadata"]),
        scheduler_hints=entry["scheduler_hints"],
        retype=entry["retype"] or "refuse",
        cascade=bool(entry["cascade"]),
    )
