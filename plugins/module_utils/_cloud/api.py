# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""One service's API: a pinned version on each request, retries for reads, and whole listings."""

from __future__ import annotations

import asyncio
import math
from collections.abc import Awaitable, Callable, Iterable, Mapping
from datetime import datetime, timezone
from typing import Any, TypeVar
from urllib.parse import quote

from .._clock import backoff, is_time_for
from .._errors import Code, Failure, Missing, Transient, Unclear
from .._text import unstorable
from .microversions import Feature, Offer, Service, Version
from .once import Once
from .refusals import interpret
from .wire import Json, Reply, Request, Transport

T = TypeVar("T")

_READ_ATTEMPTS = 7
_LISTING_ATTEMPTS = 5


def path_of(*segments: str) -> str:
    return "".join("/" + quote(segment, safe="") for segment in segments)


async def with_retries(attempt: Callable[[], Awaitable[T]]) -> T:
    """For what is safe to repeat. A rate limit is waited out; a broken service gets a few attempts."""
    setbacks = 0
    while True:
        try:
            return await attempt()
        except Transient as setback:
            setbacks += 1
            pause = max(setback.retry_after, backoff(setbacks))
            if not is_time_for(pause) or (isinstance(setback, Unclear) and setbacks >= _READ_ATTEMPTS):
                raise
        await asyncio.sleep(pause)


async def unless_forbidden(read: Awaitable[T]) -> T | None:
    """For a read that the cloud's policy may keep from this user, and that the task can do without."""
    try:
        return await read
    except Failure as failure:
        if failure.code is not Code.FORBIDDEN:
            raise
        return None


class Api:
    def __init__(self, transport: Transport, service: Service) -> None:
        self._transport = transport
        self._service = service
        self._offer: Offer | None = None
        self.removed: frozenset[str] = frozenset()
        """What a preview leaves out."""
        self.zones = Once(self._list_zones)
        """Of Nova or Cinder."""
        self.clouds_time = datetime.now(timezone.utc)
        """The time of the last reply, on the cloud's clock."""

    async def offer(self) -> Offer:
        if self._offer is None:
            self._offer = await with_retries(lambda: self._transport.offer(self._service))
        return self._offer

    async def write(
        self,
        method: str,
        path: str,
        body: Any = None,
        *,
        headers: Mapping[str, str] | None = None,
        needs: Iterable[Feature] = (),
        wants: Iterable[Feature] = (),
    ) -> Reply:
        """Sent once. After a `Transient` failure the caller looks before it writes again."""
        version = await self._version(needs, wants)
        return await self._send(Request(self._service, method, path, version, body=body, headers=headers or {}))

    async def read(
        self,
        path: str,
        query: Mapping[str, Any] | None = None,
        *,
        key: str | None = None,
        needs: Iterable[Feature] = (),
        wants: Iterable[Feature] = (),
    ) -> Json:
        """The body, which is known to hold `key`."""
        request = Request(self._service, "GET", path, await self._version(needs, wants), query or {})

        async def attempt() -> Json:
            body = (await self._send(request)).body
            if body is None or (key and key not in body):
                raise Unclear(Code.CLOUD_UNAVAILABLE, f"{self._service} answered {path} with something else")
            return body

        return await with_retries(attempt)

    async def show(
        self, path: str, key: str | None, *, needs: Iterable[Feature] = (), wants: Iterable[Feature] = ()
    ) -> Json | None:
        """None only when the service says that there is no such thing."""
        try:
            body = await self.read(path, key=key, needs=needs, wants=wants)
        except Missing:
            return None
        return body[key] if key else body

    async def rows(
        self, path: str, key: str, query: Mapping[str, Any] | None = None, *, wants: Iterable[Feature] = ()
    ) -> list[Json]:
        """The whole listing, or a failure. Clouds ignore or stretch filters, so filter the rows again."""
        rows, _is_whole = await self.first_rows(path, key, query, math.inf, wants=wants)
        return rows

    async def first_rows(
        self,
        path: str,
        key: str,
        query: Mapping[str, Any] | None,
        most: float,
        *,
        wants: Iterable[Feature] = (),
        trim: Callable[[Json], Json] = lambda row: row,
    ) -> tuple[list[Json], bool]:
        """Up to `most` rows, and whether they are all that there is. `trim` cuts each row down as its page arrives."""
        rows: dict[str, Json] = {}
        restarts = 0
        while True:
            paging = {"marker": next(reversed(rows))} if rows else {}
            if most < math.inf:
                paging["limit"] = str(int(most) - len(rows))
            try:
                page = await self.read(path, {**(query or {}), **paging}, key=key, wants=wants)
            except Failure as failure:
                marker_is_gone = rows and (isinstance(failure, Missing) or "marker" in failure.cause.lower())
                restarts += 1
                if marker_is_gone and restarts < _LISTING_ATTEMPTS:
                    rows.clear()
                    continue
                if marker_is_gone or isinstance(failure, Missing):
                    raise Unclear(Code.CLOUD_UNAVAILABLE, f"listing {path} failed, as {failure.cause}") from None
                raise
            known = len(rows)
            rows.update((row["id"], trim(row)) for row in page[key])
            # Cinder cuts a listing of attachments short like any other, but with no link to the rest.
            if not (len(rows) > known if key == "attachments" else page[key] and _has_next(page)):
                return list(rows.values()), True
            if len(rows) >= most:
                return list(rows.values()), False
            if len(rows) == known:
                raise Unclear(Code.CLOUD_UNAVAILABLE, f"{self._service} keeps answering {path} with the same page")

    async def _version(self, needs: Iterable[Feature], wants: Iterable[Feature]) -> Version | None:
        return (await self.offer()).pick(needs, wants) if self._service in (Service.CINDER, Service.NOVA) else None

    async def _list_zones(self) -> list[str]:
        body = await self.read("/os-availability-zone", key="availabilityZoneInfo")
        return [zone["zoneName"] for zone in body["availabilityZoneInfo"]]

    async def _send(self, request: Request) -> Reply:
        reply = await self._transport.send(request)
        self.clouds_time = reply.date or self.clouds_time
        # The database's refusal comes as a bare 500, and the API's own quotes a pattern that is pages long.
        may_be_the_text = reply.status == 500 or (reply.status == 400 and "does not match" in str(reply.body))
        if may_be_the_text and (failure := unstorable(request.body)):
            raise failure
        if reply.status >= 300:
            raise interpret(self._service, reply)
        return reply


def _has_next(page: Json) -> bool:
    links = (link for key, value in page.items() if key.endswith("_links") for link in value)
    return bool(page.get("next")) or any(link.get("rel") == "next" for link in links)
