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
from .wire import Json, Reply, Transport

# No one listing shows every image that a project may use. Anyone can offer a shared or community image under any
# name, so those come last, where they can't displace an image that the project chose or make its name ambiguous.
_USUAL: tuple[Json, ...] = ({}, {"os_hidden": "true"})
_WIDER: tuple[Json, ...] = tuple(
    wider | usual for wider in ({"member_status": "all"}, {"visibility": "community"}) for usual in _USUAL
)
# Glance's default page is only 25 images.
_PAGE = {"limit": "1000"}
_PATCH = {"Content-Type": "application/openstack-images-v2.1-json-patch"}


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

    async def named(self, name: str, query: Json) -> list[Image]:
        # Glance reads what precedes a colon in the filter as an operator.
        rows = await self.rows("/images", "images", query | {"name": f"eq:{name}" if ":" in name else name})
        return [Image(row) for row in rows if row.get("name") == name]

    async def update_image(self, image_id: str, fields: Json) -> Reply:
        """All of the fields at once, or none. None removes one."""
        patch = [
            {"op": "remove" if value is None else "add", "path": "/" + key.replace("~", "~0").replace("/", "~1")}
            | ({} if value is None else {"value": value})
            for key, value in fields.items()
        ]
        return await self.write("PATCH", path_of("images", image_id), patch, headers=_PATCH)

    async def _search(self, name_or_id: str) -> list[Image]:
        if is_id(name_or_id) and (row := await self.show(path_of("images", name_or_id.lower()), None)):
            return [Image(row)]
        for query in (*_USUAL, *_WIDER):
            if matches := await self.named(name_or_id, query):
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
