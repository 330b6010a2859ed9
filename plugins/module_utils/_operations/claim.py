# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""One volume, snapshot, backup or server for a name, across forks, controllers and lost replies.

docs/create-protocol.md explains the protocol.
"""

from __future__ import annotations

import asyncio
import math
import uuid
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar

from .._clock import now, time_left, within
from .._cloud.api import Api
from .._cloud.records import Record
from .._cloud.wire import Reply
from .._engine.tracker import Judge, Pending, Tracker
from .._errors import Code, Failure, Missing, Transient, Unclear
from .._text import LONGEST_TEXT
from .lease import LEASE, LONG_DEAD, Lease, heir

R = TypeVar("R", bound=Record)

LOST = "~lost"

_LATE_ARRIVAL = 30.0


class Name(ABC, Generic[R]):
    """A name that runs compete for, with the requests that the contest needs for its kind of resource."""

    def __init__(self, api: Api, noun: str, text: str) -> None:
        self.api = api
        self.noun = noun
        self.text = text

    @abstractmethod
    async def bearers(self) -> Sequence[R]:
        """Every resource that has the name, claims included."""

    @abstractmethod
    async def get(self, resource_id: str) -> R | None: ...

    @abstractmethod
    async def commit(self, claim: R) -> Reply:
        """Takes the token off, which gives the claim the name for good."""

    @abstractmethod
    async def rename(self, claim: R, name: str) -> Reply: ...

    @abstractmethod
    async def discard(self, tracker: Tracker, loser: R) -> None:
        """Deletes a claim that this run made and has withdrawn, and waits until it is gone."""


class SettleClaims:
    """The step of a job that finds only claims under its name. It may come twice, as a driver can undo a commit."""

    def __str__(self) -> str:
        return "commit its claim"


@dataclass(frozen=True)
class Commit(Generic[R]):
    claim: R


@dataclass(frozen=True)
class Withdraw(Generic[R]):
    claim: R


@dataclass(frozen=True)
class Over(Generic[R]):
    committed: tuple[R, ...]


Move = Commit[R] | Withdraw[R] | Over[R] | Pending


def next_move(
    matches: Sequence[R],
    mine: Collection[str],
    won: Collection[str],
    *,
    expects_mine: bool,
    may_yield: bool,
    is_lease_over: bool,
) -> Move[R]:
    """`won` are claims that are known to have been committed before. Nobody withdraws those."""
    committed = tuple(match for match in matches if not match.is_claim)
    claims = sorted((match for match in matches if match.is_claim), key=lambda claim: (claim.is_in_error, claim.id))
    own = [claim for claim in claims if claim.id in mine and claim.id not in won and not claim.is_being_deleted]
    if committed and own:
        return Withdraw(own[-1])
    if committed or not claims or (expects_mine and not own and claims[0].id in won):
        return Pending("its own create to be listed") if expects_mine else Over(committed)
    if len(claims) == 1 and (own or claims[0].id in won) and not claims[0].is_being_deleted:
        return Commit(claims[0])
    if own and may_yield and own[-1] is not claims[0]:
        return Withdraw(own[-1])
    if is_lease_over:
        return Commit(heir(claims))
    return Pending(f"another run's claim on the name, which counts as dead after {LEASE:g} s")


def time_to_look(unclear: Unclear) -> float:
    """How long to look for the effect of a create before sending it again."""
    return min(_LATE_ARRIVAL, time_left() / 3) if unclear.may_act_later else 0


def _until_it_is_time_to_act(move: Move[R]) -> Pending | None:
    if isinstance(move, Commit | Withdraw) and not move.claim.takes_updates:
        return Pending("Nova to choose a host for the server")
    return move if isinstance(move, Pending) else None


class Contest(Generic[R]):
    """One job's part in the contest for one name."""

    def __init__(self, tracker: Tracker, name: Name[R]) -> None:
        self.mine: set[str] = set()
        """The ids of what this run has created."""
        self.won: set[str] = set()
        """The ids that this run has seen with the name and no token."""
        self._tracker = tracker
        self._name = name
        self._lost_name = name.text[: LONGEST_TEXT - len(LOST)] + LOST
        self._token = uuid.uuid4().hex
        self._lease = Lease()
        self._known_since: dict[str, float] = {}
        self._claims: set[str] = set()
        self._withdrawn: set[str] = set()
        self._committed: set[str] = set()
        self._in_doubt_until = -math.inf
        """Until then, a commit or rename that got no reply may still land."""
        self._first_post_at = math.inf
        self._look_until = -math.inf
        self._has_met_the_quota = False
        self._listed_at = 0.0

    async def create(self, send: Callable[[str], Awaitable[Reply]]) -> str:
        """Sends a create that carries the token, and returns the id of the resource that won.

        Raises `Transient` when the name has to be looked up afresh.
        """
        noun, earlier_changes = self._name.noun, len(self._tracker.changes)
        self._first_post_at = min(self._first_post_at, now())
        unclear = None
        try:
            created_id = (await self._tracker.write(send(self._token)))[noun]["id"]
            self.mine.add(created_id)
            self._tracker.saw("creating", **{f"{noun}_id": created_id})
        except Unclear as failure:
            unclear, self._look_until = failure, now() + time_to_look(failure)
        except Failure as failure:
            raise self._second_chance(failure) from None
        request_id = self._tracker.request_id
        winner = await self._decide(unclear)
        has_lost = bool(self._withdrawn) and winner not in self.mine | self._committed
        if await self._discard_withdrawn() and has_lost:
            del self._tracker.changes[earlier_changes:]
        self._tracker.request_id = request_id if winner in self.mine else None
        return winner

    async def settle(self) -> str:
        """For a name that has only claims. One may be this run's, if its create landed late."""
        winner = await self._decide()
        await self._discard_withdrawn()
        return winner

    def warn_of_own(self, loser_ids: Iterable[str]) -> None:
        """For claims beside a committed resource, which it is too late to withdraw."""
        for loser_id in sorted(self.mine.intersection(loser_ids) - self._withdrawn):
            self._warn_of(loser_id, "another run may have taken it up meanwhile")

    async def _decide(self, unclear: Unclear | None = None) -> str:
        """Lists the name until a resource is committed, committing a dead run's claim if need be."""
        while True:
            if now() < self._in_doubt_until:
                await asyncio.sleep(self._in_doubt_until - now())
            judge: Judge[Move[R]] = _until_it_is_time_to_act
            match await self._tracker.wait(self._look, judge, at_once=True):
                case Commit(claim):
                    self._committed.add(claim.id)
                    is_committed = await self._act_on_listing(partial(self._name.commit, claim))
                    self.won |= {claim.id} if is_committed else set()
                    if is_committed and not (self.mine & self._claims) - {claim.id}:  # or withdraw those first
                        return claim.id
                case Withdraw(claim):
                    self._withdrawn.add(claim.id)
                    await self._act_on_listing(partial(self._name.rename, claim, name=self._lost_name))
                case Over((winner,)) if not winner.is_being_deleted:
                    self.warn_of_own(self._claims)
                    return winner.id
                case _:
                    await self._discard_withdrawn()
                    raise unclear or Transient(Code.BUSY, "other runs keep creating and deleting that name")

    def _second_chance(self, failure: Failure) -> Failure:
        if failure.code is not Code.QUOTA_EXCEEDED or self._has_met_the_quota:
            return failure
        # A rival for this name may have taken the last slot.
        self._has_met_the_quota = True
        again = Transient(failure.code, failure.cause, request_id=failure.request_id)
        again.retry_after = 1
        return again

    async def _look(self) -> Move[R]:
        asked_at = now()
        matches = await self._name.bearers()
        self._listed_at = asked_at
        self.mine |= {match.id for match in matches if match.claim == self._token}
        if self.mine & {match.id for match in matches}:
            self._look_until = -math.inf
        claims = [match for match in matches if match.is_claim]
        self._claims = {claim.id for claim in claims}
        self.won |= {match.id for match in matches if not match.is_claim}
        # Another run may take up an old claim at any moment, so its maker may no longer withdraw it.
        young = {each for each in self.mine if asked_at - self._known_since.setdefault(each, asked_at) < LONG_DEAD / 2}
        return next_move(
            matches,
            young,
            self.won,
            expects_mine=asked_at < self._look_until or (not matches and await self._exists_unlisted()),
            may_yield=now() - self._first_post_at < LEASE / 2,
            is_lease_over=self._lease.is_over(claims, asked_at, self._name.api.clouds_time, is_any_alive=bool(young)),
        )

    async def _exists_unlisted(self) -> bool:
        """A listing that lags, or can't match the name, must not lead to one create after another."""
        for resource_id in sorted(self.mine - self._withdrawn):
            found = await self._name.get(resource_id)
            if found and found.name != self._lost_name:
                return True
        return False

    async def _act_on_listing(self, write: Callable[[], Awaitable[Reply]]) -> bool:
        """Sends the write only while its listing is fresh enough for it to land within half a lease of that."""
        while now() < self._listed_at + LEASE / 4:
            try:
                await self._tracker.write(write())
            except Missing:
                self._in_doubt_until = -math.inf
                return False
            except Transient as setback:
                if isinstance(setback, Unclear):
                    self._in_doubt_until = self._listed_at + LEASE / 2
                await self._tracker.back_off(setback)
            else:
                self._in_doubt_until = -math.inf
                return True
        return False

    async def _discard_withdrawn(self) -> bool:
        is_clean = True
        while self._withdrawn:
            loser_id = min(self._withdrawn)
            self._withdrawn.remove(loser_id)
            try:
                await within(time_left() / 2, self._discard(loser_id))
            except (Failure, asyncio.TimeoutError) as obstacle:
                is_clean = False
                self._warn_of(loser_id, obstacle.cause if isinstance(obstacle, Failure) else "time ran out")
        return is_clean

    def _warn_of(self, loser_id: str, cause: str) -> None:
        self._tracker.context.warn(
            f"{self._name.noun.title()} {loser_id} lost a race for its name. It isn't deleted, as {cause}."
        )

    async def _discard(self, loser_id: str) -> None:
        loser = await self._tracker.read(partial(self._name.get, loser_id))
        # If the rename never landed, others may have it.
        if loser and loser.name == self._lost_name:
            await self._name.discard(self._tracker, loser)
