# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The calls to Neutron."""

from __future__ import annotations

from .._option_types import is_id
from .api import Api
from .microversions import Service
from .records import Record
from .wire import Transport


class Neutron(Api):
    def __init__(self, transport: Transport) -> None:
        super().__init__(transport, Service.NEUTRON)

    async def matching(self, noun: str, name_or_id: str) -> list[Record]:
        """`noun` is network, port or security group."""
        by_id = await self.every(noun, id=name_or_id.lower()) if is_id(name_or_id) else []
        return by_id or await self.every(noun, name=name_or_id)

    async def every(self, noun: str, **wanted: str) -> list[Record]:
        rows = await self.rows(f"/{noun.replace(' ', '-')}s", f"{noun.replace(' ', '_')}s", wanted)
        return [Record(row) for row in rows if wanted.items() <= row.items()]
