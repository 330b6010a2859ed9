# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Reads of one kind of resource, gathered so that one listing answers many of them."""

from __future__ import annotations

import asyncio
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import Any, Generic, TypeVar

from .._clock import deadline
from .._errors import Code, Failure, listed, quoted
from .._option_types import is_id
from .api import Api, path_of
from .microversions import Feature
from .preview import without
from .records import Record
from .wire import Json

R = TypeVar("R", bound=Record)

# A few questions are asked one by one, unless the project is known to be small.
_FEW = 4
# Lets the items that wake on the same tick ask, before the round starts.
_GATHER = 0.002
# A round waits for the one before, which makes rounds larger when the cloud is slow. But not for a stalled one.
_LONGEST_HOLD_UP = 1.0


@dataclass(frozen=True)
class Kind(Generic[R]):
    noun: str
    plural: str
    record: Callable[[Json], R]
    wants: tuple[Feature, ...] = ()
    rows_per_request: int = 40
    """How many listed rows cost the cloud as much as one more request."""
    is_name_a_pattern: bool = False
    listing: str = "/detail"


@dataclass
class _Round:
    askers: dict[tuple[str, str], list[asyncio.Future[Any]]] = field(default_factory=lambda: defaultdict(list))
    deadline: float = 0


class Resources(Generic[R]):
    """Every answer comes from a read that began after the question, so it shows all earlier writes."""

    def __init__(self, api: Api, kind: Kind[R]) -> None:
        self._api = api
        self._kind = kind
        self._listing = f"/{kind.plural}{kind.listing}"
        self._open: _Round | None = None
        self._rounds: list[asyncio.Task[None]] = []
        self._size = 0
        self._is_size_exact = False

    async def get(self, resource_id: str) -> R | None:
        return next(iter(await self.where("id", resource_id)), None)

    async def get_alone(self, resource_id: str) -> R | None:
        """At once, in a request of its own."""
        return next(iter(self._records(await self._ask("id", resource_id))), None)

    async def where(self, key: str, value: str) -> list[R]:
        """The project's resources whose `key` is exactly `value`."""
        if self._open is None:
            self._open = _Round()
            self._rounds = [*(task for task in self._rounds if not task.done()), asyncio.create_task(self._run_round())]
        answer: asyncio.Future[list[Json]] = asyncio.get_running_loop().create_future()
        self._open.askers[key, value].append(answer)
        self._open.deadline = max(self._open.deadline, deadline.get())
        return self._records(await answer)

    async def matching(self, name_or_id: str) -> list[R]:
        if is_id(name_or_id) and (found := await self.get(name_or_id.lower())):
            return [found]
        return await self.named(name_or_id)

    async def named(self, name: str) -> list[R]:
        return [match for match in await self.where("name", name) if not match.is_shadow]

    async def find(self, name_or_id: str) -> R | None:
        return only(without_losers(await self.matching(name_or_id)), self._kind.noun, name_or_id)

    async def every(self, **query: Any) -> list[R]:
        """A whole listing of its own. The cloud may ignore `query`."""
        rows = await self._api.rows(self._listing, self._kind.plural, query, wants=self._kind.wants)
        return self._records(rows)

    async def every_trimmed(self, trim: Callable[[Json], Json], **query: Any) -> list[R]:
        """For a listing that would take too much memory whole."""
        kind = self._kind
        rows, _is_whole = await self._api.first_rows(
            self._listing, kind.plural, query, inf, wants=kind.wants, trim=trim
        )
        return self._records(rows)

    def _records(self, rows: list[Json]) -> list[R]:
        if self._api.removed:
            rows = [kept for row in rows if (kept := without(self._api.removed, row))]
        return [self._kind.record(row) for row in rows]

    async def _run_round(self) -> None:
        if earlier := self._rounds[:-1]:
            await asyncio.wait(earlier[-1:], timeout=_LONGEST_HOLD_UP)
        await asyncio.sleep(_GATHER)
        questions, self._open = self._open or _Round(), None
        deadline.set(questions.deadline)
        listing = asyncio.ensure_future(self._answer_by_listing(list(questions.askers)))
        await asyncio.gather(
            *(self._answer(question, askers, listing) for question, askers in questions.askers.items())
        )

    async def _answer(
        self,
        question: tuple[str, str],
        askers: list[asyncio.Future[Any]],
        listing: asyncio.Future[dict[tuple[str, str], list[Json]]],
    ) -> None:
        try:
            answers = await listing
            rows = answers[question] if question in answers else await self._ask(*question)
        except Exception as error:
            for asker in askers:
                if not asker.done():
                    asker.set_exception(error)
        else:
            for asker in askers:
                if not asker.done():
                    asker.set_result(rows)

    async def _answer_by_listing(self, questions: list[tuple[str, str]]) -> dict[tuple[str, str], list[Json]]:
        """Lists as many rows as asking one by one would cost, so a large project is never listed for a few items."""
        affordable = len(questions) * self._kind.rows_per_request
        if len(questions) <= (1 if self._is_size_exact else _FEW) or affordable <= self._size:
            return {}
        rows, is_whole = await self._api.first_rows(
            self._listing, self._kind.plural, None, affordable, wants=self._kind.wants
        )
        self._size, self._is_size_exact = len(rows), is_whole
        # An id that isn't listed may be another project's, so it is still asked for.
        answers = {("id", row["id"]): [row] for row in rows}
        if is_whole:
            others: dict[tuple[str, str], list[Json]] = {question: [] for question in questions if question[0] != "id"}
            for key in {key for key, _value in others}:
                for row in rows:
                    others.get((key, row.get(key, "")), []).append(row)
            answers |= others
        return answers

    async def _ask(self, key: str, value: str) -> list[Json]:
        kind = self._kind
        if key == "id":
            row = await self._api.show(path_of(kind.plural, value), kind.noun, wants=kind.wants)
            return [row] if row else []
        wanted = _pattern_covering(value) if kind.is_name_a_pattern and key == "name" else value
        rows = await self._api.rows(self._listing, kind.plural, {key: wanted}, wants=kind.wants)
        return [row for row in rows if row.get(key) == value]


def reach(*, all_projects: bool) -> dict[str, str]:
    """The query that widens a listing."""
    return {"all_tenants": "true"} if all_projects else {}


def without_losers(namesakes: Sequence[R]) -> list[R]:
    """A claim beside a committed resource has lost the contest for its name."""
    return [each for each in namesakes if not each.is_claim] or list(namesakes)


def only(matches: Sequence[R], noun: str, name: str) -> R | None:
    if len(matches) > 1:
        ids = listed(match.id for match in matches)
        raise Failure(Code.AMBIGUOUS_NAME, f"{len(matches)} {noun}s are named {quoted(name)} ({ids})")
    return next(iter(matches), None)


def _pattern_covering(name: str) -> str:
    """Nova hands the name to its database as a regular expression. This one means the same in every dialect."""
    ascii_start = re.split(r"[^ -~]", name)[0]
    return "^" + re.sub(r"[^A-Za-z0-9_-]", ".", ascii_start) + ("$" if ascii_start == name else "")
