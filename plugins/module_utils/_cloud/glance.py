# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The calls to Glance."""

from __future__ import annotations

from .api import Api, path_of
from .collection import only
from .microversions import Service
from .once import Once
from .records import Image, is_id
from .wire import Transport


class Glance(Api):
    def __init__(self, transport: Transport) -> None:
        super().__init__(transport, Service.GLANCE)
        self._searches: dict[str, Once[list[Image]]] = {}

    async def find_image(self, name_or_id: str, *, exclude: str | None = None) -> Image | None:
        matches = await self._searches.setdefault(name_or_id, Once(lambda: self._matching(name_or_id)))()
        kept = [image for image in matches if not (exclude and exclude in image.name)]
        return only(kept, "image", name_or_id)

    async def _matching(self, name_or_id: str) -> list[Image]:
        if is_id(name_or_id) and (row := await self.show(path_of("images", name_or_id.lower()), None)):
            return [Image(row)]
        # Glance reads what precedes a colon in the filter as an operator.
        query = {} if ":" in name_or_id else {"name": name_or_id}
        return [Image(row) for row in await self.rows("/images", "images", query) if row.get("name") == name_or_id]
