# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""What the cloud has for each entry of a restore: the volume in service, those beside it, and the copies."""

from __future__ import annotations

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from ..._cloud.cinder import Cinder
from ..._cloud.once import Once
from ..._cloud.records import Copy, Volume
from ..._cloud.resources import only, without_losers
from ..._option_types import is_id
from ..copies.archive import Archive
from .names import retired_name, staging_name


@dataclass(frozen=True)
class Slot:
    """The volumes around one name."""

    current: Volume | None = None
    staged: Sequence[Volume] = ()
    """Made by restores that haven't finished."""
    retired: Sequence[Volume] = ()

    @property
    def volumes(self) -> list[Volume]:
        return [*filter(None, [self.current]), *self.staged, *self.retired]


class Slots:
    """One listing serves every host, since Cinder doesn't let a member search for a part of a name."""

    def __init__(self, cinder: Cinder) -> None:
        self._cinder = cinder
        self._archive = Archive(cinder, "snapshot", "backup")
        self._by_stem = Once(self._list)

    async def of(self, name: str) -> Slot:
        by_stem = await self._by_stem()
        current = only(without_losers([each for each in by_stem[_stem(name)] if each.name == name]), "volume", name)
        return Slot(current, by_stem[staging_name(name)], by_stem[retired_name(name)])

    async def copies_of(self, source: str) -> tuple[list[Volume], list[Copy]]:
        """The living volumes that a name or id leads to, and their copies with those of the ones that are gone."""
        if is_id(source):
            volume, copies = await self._archive.find(source)
            return [volume] if volume else [], copies
        slot = await self.of(source)
        groups = await asyncio.gather(
            self._archive.left_behind(source), *map(self._archive.of, filter(None, [slot.current, *slot.retired]))
        )
        return slot.volumes, list({copy.id: copy for group in groups for copy in group}.values())

    async def _list(self) -> dict[str, list[Volume]]:
        by_stem: dict[str, list[Volume]] = defaultdict(list)
        for volume in await self._cinder.volumes.every():
            if not (volume.is_shadow or volume.is_being_deleted):
                by_stem[_stem(volume.name)].append(volume)
        return by_stem


def _stem(name: str) -> str:
    """Without the digits that end a staged or retired volume's name."""
    return name.rstrip("0123456789abcdef")
