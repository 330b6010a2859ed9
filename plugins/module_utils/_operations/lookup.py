# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Finding what an option names."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from .._clock import now
from .._cloud.cinder import Cinder
from .._cloud.records import Volume
from .._cloud.resources import only
from .._engine.tracker import Pending
from .._errors import Code, Failure, quoted
from .._option_types import is_id
from .lease import Lease, heir


@dataclass(frozen=True)
class Named:
    """What a volume's name stands for right now."""

    volume: Volume | None = None
    claims: tuple[Volume, ...] = ()
    is_being_deleted: bool = False
    """A match is on its way out. The delete may revert, so the name isn't settled."""

    @property
    def unsettled(self) -> Pending | None:
        if self.is_being_deleted:
            return Pending("a volume of that name to be deleted")
        if self.claims and not self.volume:
            return Pending("another run to finish creating the volume")
        return None


def resolve(name_or_id: str, matches: Sequence[Volume], heir_id: str | None = None) -> Named:
    """`heir_id` is of a dead run's claim that counts as the volume."""
    committed = [match for match in matches if not match.is_claim or match.id in (name_or_id.lower(), heir_id)]
    staying = [match for match in committed if not match.is_being_deleted]
    claims = tuple(match for match in matches if match not in committed)
    return Named(only(staying, "volume", name_or_id), claims, len(staying) < len(committed))


class VolumeFinder:
    """Finds a volume, again and again, for a job that uses it and doesn't compete for its name."""

    def __init__(self, cinder: Cinder) -> None:
        self._cinder = cinder
        self._lease = Lease()

    async def find(self, name_or_id: str) -> Named:
        asked_at = now()
        named = await find_volume(self._cinder, name_or_id)
        claims = () if named.volume or named.is_being_deleted else named.claims
        if self._lease.is_over(claims, asked_at, self._cinder.clouds_time):
            return resolve(name_or_id, claims, heir(claims).id)
        return named


async def find_volume(cinder: Cinder, name_or_id: str) -> Named:
    return resolve(name_or_id, await cinder.volumes.matching(name_or_id)) if name_or_id else Named()


def not_found(noun: str, name_or_id: str, cure: str | None = None) -> Failure:
    return Failure(Code.NOT_FOUND, f"there is no {noun} {quoted(name_or_id)}", cure)


def refuse_an_id_as_name(noun: str, name: str) -> None:
    """For a resource that is about to be created. A task that gave an id meant one that is gone."""
    if is_id(name):
        raise not_found(noun, name, f"check the id and the project, or give a new {noun} a name that isn't an id")


def assumed(noun: str, name_or_id: str, *, is_check: bool, cure: str | None = None) -> str:
    """Check mode's warning about something that is missing. In a real run that is a failure."""
    if not is_check:
        raise not_found(noun, name_or_id, cure)
    return f"There is no {noun} {quoted(name_or_id)} yet; check mode assumes that an earlier task makes it."
