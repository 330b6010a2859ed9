# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""What a task wants of one volume."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from ..._cloud.wire import Json
from ..._errors import invalid
from ..._option_types import (
    FLAG,
    ID,
    MAPPING,
    SELECTOR,
    SETTING,
    STATE,
    VOLUME_METADATA,
    aliased,
    choice,
    is_id,
    option,
    size,
)
from ..._options import Options, suboptions
from .properties import PROPERTIES

SOURCES = ("image", "snapshot", "volume", "backup")

ENTRY = suboptions(
    {name: each.option for name, each in PROPERTIES.items()}
    | {
        "id": ID,
        "state": STATE,
        "size": option("raw", partial(size, least=0)),  # playbooks for openstack.cloud delete with a size of 0
        "volume_type": SETTING,
        "availability_zone": SETTING,
        "image": SELECTOR,
        "snapshot": aliased(SELECTOR, "snapshot_id"),
        "volume": aliased(SELECTOR, "source_volume"),
        "backup": SELECTOR,
        "is_multiattach": FLAG,
        "is_protected": FLAG,
        "metadata": VOLUME_METADATA,
        "scheduler_hints": MAPPING,
        "retype": choice("refuse", "in_place", "migrate"),
        "cascade": FLAG,
    },
    mutually_exclusive=[SOURCES],
    required_one_of=[["name", "id"]],
)


@dataclass(frozen=True)
class Source:
    kind: str
    name_or_id: str


@dataclass(frozen=True)
class VolumeWish:
    """None leaves a property alone."""

    name: str
    """The name or id that finds the volume."""
    is_present: bool = True
    size: int | None = None
    properties: Mapping[str, Any] = field(default_factory=dict)
    """The values wanted for some of `PROPERTIES`. A name among them is a new name for a volume that is given by id."""
    volume_type: str | None = None
    zone: str | None = None
    source: Source | None = None
    is_multiattach: bool | None = None
    is_protected: bool | None = None
    metadata: Mapping[str, str | None] = field(default_factory=dict)
    scheduler_hints: Json | None = None
    retype: str = "refuse"
    cascade: bool = False
    preferred_zone: str | None = None
    """For a new volume, if Cinder has a zone of that name."""


def wish_from(entry: Options) -> VolumeWish:
    is_present = entry.get("state") != "absent"
    properties = {name: entry[name] for name in PROPERTIES if entry[name] is not None}
    name = properties.pop("name") if entry["id"] is None else entry["id"]
    if is_id(properties.get("name", "")):
        raise invalid("`name` is an id, and beside `id` it would be the volume's new name", "leave out one of them")
    if is_present and entry["size"] == 0:
        raise invalid("`size` is 0", "give 1 GiB or more")
    return VolumeWish(
        name=name,
        is_present=is_present,
        size=entry["size"] if is_present else None,
        properties=properties,
        volume_type=entry["volume_type"],
        zone=entry["availability_zone"],
        source=next((Source(kind, entry[kind]) for kind in SOURCES if entry[kind]), None),
        is_multiattach=entry["is_multiattach"],
        is_protected=entry["is_protected"],
        metadata=entry["metadata"] or {},
        scheduler_hints=entry["scheduler_hints"],
        retype=entry["retype"] or "refuse",
        cascade=bool(entry.get("cascade")),
    )
