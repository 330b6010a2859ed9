# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Finding the copies of volumes, also of those that are gone or were replaced. It serves tasks that change no copy."""

from __future__ import annotations

import asyncio
from collections.abc import Iterable, Sequence

from ..._cloud.cinder import Cinder
from ..._cloud.records import Copy, Volume
from ..._errors import quoted
from ..._metadata import ORIGIN, UNCONFIRMED, VOLUME_NAME
from ..._option_types import is_id
from ..lookup import find_volume
from .ceph import is_other_driver_proven
from .origin import is_inherited
from .retention import newest_first

REPLACED = "~replaced-"
"""Follows the name of a volume that a restore has replaced."""
BACKUP_SOURCES = "stowage-backup-source"
"""The series of the snapshots that the role `snapshot` takes only to back them up."""


def is_usable(copy: Copy) -> bool:
    """Whether it is known to be good."""
    return copy.is_good and not copy.is_claim and UNCONFIRMED not in copy.metadata


class Archive:
    def __init__(self, cinder: Cinder, *nouns: str) -> None:
        self._cinder = cinder
        self._nouns = nouns

    async def find(self, name_or_id: str) -> tuple[Volume | None, list[Copy]]:
        """The volume with its copies, or else the copies that are left of such a volume."""
        if volume := (await find_volume(self._cinder, name_or_id)).volume:
            return volume, await self.of(volume)
        if not is_id(name_or_id):
            return None, await self.left_behind(name_or_id)
        own = await self._of_ids([name_or_id.lower()])
        return None, own + await self._of_ids({each for copy in own for each in copy.replaced_ids})

    async def of(self, volume: Volume) -> list[Copy]:
        """Its own, and those that it has inherited through restores."""
        copies = await self._of_ids([volume.id, *volume.replaced_ids])
        return [copy for copy in copies if copy.origin_id == volume.id or is_inherited(copy, volume)]

    async def _of_ids(self, volume_ids: Iterable[str]) -> list[Copy]:
        groups = await asyncio.gather(*(self._read(noun, each) for each in volume_ids for noun in self._nouns))
        return [copy for group in groups for copy in group]

    async def left_behind(self, name: str) -> list[Copy]:
        """The backups of volumes that had the name, and have since been deleted or replaced."""
        if "backup" not in self._nouns:
            return []
        backups = (await self._cinder.backups_by_metadata()).get((VOLUME_NAME, name), [])
        origins = await asyncio.gather(*map(self._cinder.volumes.get, {backup.origin_id for backup in backups}))
        in_service = {origin.id for origin in origins if origin and REPLACED not in origin.name}
        return [backup for backup in backups if backup.origin_id not in in_service]

    async def _read(self, noun: str, volume_id: str) -> list[Copy]:
        own = await self._cinder.copies(noun).where("volume_id", volume_id)
        if noun == "snapshot" or is_other_driver_proven(own):
            return own
        return own + (await self._cinder.backups_by_metadata()).get((ORIGIN, volume_id), [])


def warning_of_backups_left(name: str, backups: Sequence[Copy]) -> str | None:
    """For a volume that only has the name of the one whose `backups` these are."""
    good = newest_first(filter(is_usable, backups))
    if not good:
        return None
    return (
        f"An earlier volume named {quoted(name)} ({good[0].origin_id}) left backups, the newest of "
        f"{good[0].taken_at:%Y-%m-%d %H:%M} UTC. They are not this volume's. The role `restore` gets their data back."
    )
