# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The calls to Glance."""

from __future__ import annotations

import asyncio
import re

from .._option_types import is_id
from .api import Api, path_of
from .catalog import NotInCatalog
from .microversions import Service
from .once import Once
from .records import Image
from .resources import only
from .wire import Json, Transport

# No one listing shows every image that a project may use. Anyone can offer a shared or community image under any
# name, so those come last, where they can't displace an image that the project chose or make its name ambiguous.
_USUAL: tuple[Json, ...] = ({}, {"os_hidden": "true"})
_WIDER: tuple[Json, ...] = tuple(
    wider | usual for wider in ({"member_status": "all"}, {"visibility": "community"}) for usual in _USUAL
)
# Glance's default page is only 25 images.
_PAGE = {"limit": "1000"}


class Glance(Api):
    def __init__(self, transport: Transport) -> None:
        super().__init__(transport, Service.GLANCE)
        self._searches: dict[str, Once[list[Image]]] = {}
        self.images_by_snapshot = Once(self.list_images_by_snapshot)
        """Maps the id of a volume snapshot to an image that can't boot without it."""

    async def matching(self, name_or_id: str) -> list[Image]:
        return await self._searches.setdefault(name_or_id, Once(lambda: self._search(name_or_id)))()

    async def find_image(self, name_or_id: str, *, exclude: str | None = None) -> Image | None:
        matches = await self.matching(name_or_id)
        kept = [image for image in matches if not (exclude and exclude in image.name)]
        return only(kept, "image", name_or_id)

    async def _search(self, name_or_id: str) -> list[Image]:
        if is_id(name_or_id) and (row := await self.show(path_of("images", name_or_id.lower()), None)):
            return [Image(row)]
        # Glance reads what precedes a colon in the filter as an operator.
        named = {"name": f"eq:{name_or_id}" if ":" in name_or_id else name_or_id}
        for query in (*_USUAL, *_WIDER):
            rows = await self.rows("/images", "images", query | named)
            if matches := [Image(row) for row in rows if row.get("name") == name_or_id]:
                return matches
        return []

    async def list_images_by_snapshot(self) -> dict[str, Image]:
        """As `images_by_snapshot`, but read afresh."""
        try:
            listings = await asyncio.gather(*(self.rows("/images", "images", query | _PAGE) for query in _WIDER))
        except NotInCatalog:
            return {}
        return {snapshot_id: Image(row) for rows in listings for row in rows for snapshot_id in snapshot_ids_of(row)}


def snapshot_ids_of(image: Json) -> list[str]:
    """Users can edit the property, so each id in it counts, even where the text around it is not what Nova wrote."""
    return list(filter(is_id, re.split(r"[^0-9a-z-]+", str(image.get("block_device_mapping", "")).lower())))
