# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""What is seen of one volume's snapshots or backups, and the writes that change them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from ..._cloud.microversions import Feature, Offer
from ..._cloud.records import Copy, Image, Volume
from ..._cloud.resources import only
from ..._cloud.wire import Json
from ..._engine.job import Write
from ..claim import SettleClaims
from ..lookup import Named
from ..volume.wish import VolumeWish
from .wish import CopyWish


@dataclass(frozen=True)
class CopyObservation:
    named: Named
    copies: tuple[Copy, ...]
    """All that hold the volume's data. For a series, also those of the volumes that it has replaced."""
    offer: Offer
    now: datetime = field(compare=False)
    source: Copy | None = None
    """The snapshot to back up."""
    scratch: tuple[Volume, ...] = ()
    own_scratch_id: str | None = None
    images: Mapping[str, Image] = field(default_factory=dict)
    """By the id of a snapshot that they boot from."""
    obstacles: Mapping[str, str] = field(default_factory=dict)
    """By id, why a copy or a scratch volume has to stay."""
    is_slow: bool = False
    """The job has waited so long that its time may run out."""

    @property
    def own_copies(self) -> list[Copy]:
        replaced_ids = self.named.volume.replaced_ids if self.named.volume else ()
        return [copy for copy in self.copies if copy.origin_id not in replaced_ids]


@dataclass(frozen=True)
class MakeScratch(Write):
    wish: VolumeWish
    purpose = "clone the snapshot"


@dataclass(frozen=True)
class DeleteScratch(Write):
    volume_id: str
    purpose = "delete scratch volume {volume_id}"


@dataclass(frozen=True)
class Take(Write):
    fields: Json = field(compare=False)
    needs: tuple[Feature, ...] = ()
    purpose = "take it"


@dataclass(frozen=True)
class Update:
    copy_id: str
    fields: Json

    def __str__(self) -> str:
        return f"set its {' and '.join(self.fields)}"


@dataclass(frozen=True)
class Delete(Write):
    copy_id: str
    purpose = "delete {copy_id}"


@dataclass(frozen=True)
class Prune(Write):
    copies: tuple[Copy, ...]
    purpose = "prune its series"


Step = MakeScratch | DeleteScratch | Take | SettleClaims | Update | Delete | Prune


def matches(wish: CopyWish, seen: CopyObservation) -> list[Copy]:
    by_id = [copy for copy in seen.copies if copy.id == wish.name.lower()]
    return by_id or [copy for copy in seen.own_copies if copy.name == wish.name]


def claims_on(wish: CopyWish, seen: CopyObservation) -> list[Copy]:
    return [copy for copy in matches(wish, seen) if copy.is_claim and copy.id != wish.name.lower()]


def the_copy(wish: CopyWish, seen: CopyObservation) -> Copy | None:
    claims = claims_on(wish, seen)
    staying = [copy for copy in matches(wish, seen) if copy not in claims and not copy.is_being_deleted]
    return only(staying, wish.noun, wish.name)
