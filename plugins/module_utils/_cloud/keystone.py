# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The calls to Keystone, beyond the login. Only an operator may make them."""

from __future__ import annotations

from functools import partial

from .._errors import Code, Failure, quoted
from .api import Api, path_of
from .microversions import Service
from .once import Once
from .records import Record
from .resources import only
from .wire import Transport


class Keystone(Api):
    def __init__(self, transport: Transport) -> None:
        super().__init__(transport, Service.KEYSTONE)
        self._searches: dict[tuple[str, str | None], Once[Record]] = {}

    async def project_names(self) -> dict[str, str]:
        return {row["id"]: row["name"] for row in await self.rows("/projects", "projects")}

    async def project(self, name_or_id: str, domain: str | None) -> Record:
        return await self._searches.setdefault((name_or_id, domain), Once(partial(self._project, name_or_id, domain)))()

    async def _project(self, name_or_id: str, domain: str | None) -> Record:
        within = {"domain_id": (await self._find("domain", domain, {})).id} if domain else {}
        return await self._find("project", name_or_id, within)

    async def _find(self, noun: str, name_or_id: str, within: dict[str, str]) -> Record:
        """Keystone's ids have no fixed form, and its names don't depend on the letter case."""
        rows = await self.rows(f"/{noun}s", f"{noun}s", {"name": name_or_id, **within})
        rows = [row for row in rows if row["name"].lower() == name_or_id.lower()]
        if not rows and name_or_id.isalnum() and (row := await self.show(path_of(f"{noun}s", name_or_id), noun)):
            rows = [row]
        if found := only([Record(row) for row in rows if within.items() <= row.items()], noun, name_or_id):
            return found
        raise Failure(Code.NOT_FOUND, f"there is no {noun} {quoted(name_or_id)}", "check the name and the domain")
