# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The services of one project in one region. Nothing is sent until something is asked."""

from __future__ import annotations

from collections.abc import Iterable

from .._errors import Code, Failure
from .api import path_of, with_retries
from .cinder import Cinder
from .glance import Glance
from .keystone import Keystone
from .neutron import Neutron
from .nova import Nova
from .quota import Quota, quota_from
from .wire import Json, Transport


class Cloud:
    def __init__(self, transport: Transport, removed: Iterable[str] = ()) -> None:
        """`removed` is what earlier tasks of a run under --check would have removed."""
        self._transport = transport
        self.cinder = Cinder(transport)
        self.nova = Nova(transport)
        self.cinder.removed = self.nova.removed = frozenset(removed)
        self.glance = Glance(transport)
        self.neutron = Neutron(transport)
        self.keystone = Keystone(transport)

    @property
    def place(self) -> Json:
        return self._transport.place

    async def project_id(self) -> str | None:
        return await with_retries(self._transport.project_id)

    async def quota(self) -> Quota:
        if not (project_id := await self.project_id()):
            raise Failure(Code.BAD_CONFIG, "the login has no project, so it has no quota", "log in to a project")
        body = await self.cinder.read(path_of("os-quota-sets", project_id), {"usage": "true"}, key="quota_set")
        return quota_from(body["quota_set"])

    def without(self, removed: Iterable[str]) -> Cloud:
        """The same cloud as it would be after some more detaches and deletions."""
        return Cloud(self._transport, self.cinder.removed.union(removed))
