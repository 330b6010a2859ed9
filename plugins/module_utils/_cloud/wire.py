# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""What goes over the wire, and the interface of whatever carries it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Protocol

from .microversions import Offer, Service, Version

Json = dict[str, Any]


@dataclass(frozen=True)
class Request:
    service: Service
    method: str
    path: str
    version: Version | None = None
    query: Mapping[str, Any] = field(default_factory=dict)
    body: Any = None
    headers: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Reply:
    status: int
    body: Json | None = None
    """None unless the reply is a JSON object."""
    request_id: str | None = None
    retry_after: float = 0
    date: datetime | None = None

    def __getitem__(self, key: str) -> Any:
        return (self.body or {})[key]


class Transport(Protocol):
    """Each call is one attempt, and raises `Unclear` when it gets no reply."""

    @property
    def place(self) -> Json: ...

    async def send(self, request: Request) -> Reply: ...

    async def offer(self, service: Service) -> Offer: ...

    async def project_id(self) -> str | None: ...
