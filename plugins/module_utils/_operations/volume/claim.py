# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""One volume per name, across forks, controllers and lost replies. docs/guarantees.md explains the protocol."""

from __future__ import annotations

import asyncio
import math
import uuid
from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial

from ..._clock import now, time_left, within
from ..._cloud.cinder import Cinder
from ..._cloud.records import Volume
from ..._cloud.wire import Json, Reply
from ..._engine.item import Item, Pending
from ..._errors import Code, Failure, Missing, Passing, Unclear
from ..._metadata import CLAIM
from ..._options import LONGEST_TEXT
from ..lost_reply import time_to_look
from ..states import judge_deletion

LEASE = 60.0
LOST = "~lost"

_UNDELETABLE_YET = ("creating", "downloading", "restoring-backup")


@dataclass(frozen=True)
class Commit:
    volume: Volume


@dataclass(frozen=True)
class Withdraw:
    volume: Volume


@dataclass(frozen=True)
class Over:
    committed: tuple[Volume, ...]


Move = Commit | Withdraw | Over | Pending


def next_move(
    matches: Sequence[Volume], mine: Collection[str], *, expects_mine: bool, may_yield: bool, is_lease_over: bool
) -> Move:
    committed = tuple(match for match in matches if not match.is_claim)
    claims = sorted((match for match in matches if match.is_claim), key=lambda claim: claim.id)
    alive = [claim for claim in claims if claim.status != "deleting"]
    own = [claim for claim in alive if claim.id in mine]
    if committed and own:
        return Withdraw(own[-1])
    if committed or not claims:
        return Pending("the new volume to be listed") if expects_mine else Over(committed)
    if own == claims[:1] == claims:
        return Commit(own[0])
    if own and may_yield and own[-1] is not claims[0]:
        return Withdraw(own[-1])
    if is_lease_over and alive == claims:
        return Commit(claims[0])
    return Pending(f"another run's claim on the name, which counts as dead after {LEASE:g} s")


def _until_it_is_time_to_act(move: Move) -> Pending | None:
    return move if isinstance(move, Pending) else None


class Contest:
    """One item's part in the contest for one name."""

    def __init__(self, item: Item, cinder: Cinder, name: str) -> None:
        self._item = item
        self._cinder = cinder
        self._name = name
        self._lost_name = name[: LONGEST_TEXT - len(LOST)] + LOST
        self._token = uuid.uuid4().hex
        self._mine: set[str] = set()
        self._withdrawn: set[str] = set()
        self._committed: set[str] = set()
        self._in_doubt_until = -math.inf
        """Until then, a commit or rename that got no reply may still land."""
        self._first_post_at = math.inf
        self._look_until = -math.inf
        self._has_met_the_quota = False
        self._listed_at = 0.0
        self._claims: frozenset[str] = frozenset()
        self._claims_since = math.inf

    async def create(self, fields: Json, hints: Json | None) -> str:
        """The id of the volume that won. Raises `Passing` when the name has to be looked up afresh."""
        had_changed = self._item.changed
        claimed = fields | {"metadata": fields["metadata"] | {CLAIM: self._token}}
        self._first_post_at = min(self._first_post_at, now())
        unclear = None
        try:
            reply = await self._item.write(self._cinder.create_volume(claimed, hints))
            self._mine.add(reply["volume"]["id"])
            self._item.saw("creating", volume_id=reply["volume"]["id"])
        except Unclear as failure:
            unclear, self._look_until = failure, now() + time_to_look(failure)
        except Failure as failure:
            raise self._second_chance(failure) from None
        request_id = self._item.request_id
        winner = await self._decide(unclear)
        has_lost = bool(self._withdrawn) and winner not in self._mine | self._committed
        if await self._discard_withdrawn() and has_lost:
            self._item.changed = had_changed
        self._item.request_id = request_id if winner in self._mine else None
        return winner

    async def settle(self) -> str:
        """For a name that has only claims. One may be this run's, if its create landed late."""
        winner = await self._decide()
        await self._discard_withdrawn()
        return winner

    async def _decide(self, unclear: Unclear | None = None) -> str:
        """Lists the name until a volume is committed, committing a dead run's claim if need be."""
        while True:
            if now() < self._in_doubt_until:
                await asyncio.sleep(self._in_doubt_until - now())
            match await self._item.wait(self._look, _until_it_is_time_to_act, at_once=True):
                case Commit(volume):
                    self._committed.add(volume.id)
                    is_committed = await self._act_on_listing(partial(self._cinder.remove_metadata, volume, CLAIM))
                    if is_committed and not (self._mine & self._claims) - {volume.id}:  # or withdraw those first
                        return volume.id
                case Withdraw(volume):
                    self._withdrawn.add(volume.id)
                    await self._act_on_listing(partial(self._cinder.update_volume, volume.id, name=self._lost_name))
                case Over((volume,)) if volume.status != "deleting":
                    return volume.id
                case _:
                    await self._discard_withdrawn()
                    raise unclear or Passing(Code.BUSY, "other runs keep creating and deleting that name")

    def _second_chance(self, failure: Failure) -> Failure:
        if failure.code is not Code.QUOTA_EXCEEDED or self._has_met_the_quota:
            return failure
        # A rival for this name may have taken the last slot.
        self._has_met_the_quota = True
        again = Passing(failure.code, failure.cause, request_id=failure.request_id)
        again.retry_after = 1
        return again

    async def _look(self) -> Move:
        asked_at = now()
        matches = await self._cinder.volumes.where("name", self._name)
        self._listed_at = asked_at
        self._mine |= {match.id for match in matches if match.metadata.get(CLAIM) == self._token}
        if self._mine & {match.id for match in matches}:
            self._look_until = -math.inf
        claims = frozenset(match.id for match in matches if match.is_claim)
        if claims != self._claims:
            self._claims, self._claims_since = claims, now()
        return next_move(
            matches,
            self._mine,
            expects_mine=asked_at < self._look_until or (not matches and await self._exists_unlisted()),
            may_yield=now() - self._first_post_at < LEASE / 2,
            is_lease_over=asked_at - self._claims_since >= LEASE,
        )

    async def _exists_unlisted(self) -> bool:
        """A listing that lags, or can't match the name, must not lead to one create after another."""
        for volume_id in sorted(self._mine - self._withdrawn):
            volume = await self._cinder.volumes.get(volume_id)
            if volume and volume.name != self._lost_name:
                return True
        return False

    async def _act_on_listing(self, write: Callable[[], Awaitable[Reply]]) -> bool:
        """Sends the write only while its listing is fresh enough for it to land within half a lease of that."""
        while now() < self._listed_at + LEASE / 4:
            try:
                await self._item.write(write())
            except Missing:
                self._in_doubt_until = -math.inf
                return False
            except Passing as setback:
                if isinstance(setback, Unclear):
                    self._in_doubt_until = self._listed_at + LEASE / 2
                await self._item.back_off(setback)
            else:
                self._in_doubt_until = -math.inf
                return True
        return False

    async def _discard_withdrawn(self) -> bool:
        is_clean = True
        while self._withdrawn:
            volume_id = min(self._withdrawn)
            self._withdrawn.remove(volume_id)
            try:
                await within(time_left() / 2, self._discard(volume_id))
            except (Failure, asyncio.TimeoutError):
                is_clean = False
                self._item.run.warn(
                    f"Volume {volume_id} lost a race for its name and couldn't be deleted yet; "
                    "it is empty, and volume_cleanup reports it as a duplicate."
                )
        return is_clean

    async def _discard(self, volume_id: str) -> None:
        def look() -> Awaitable[Volume | None]:
            return self._cinder.volumes.get(volume_id)

        def until_deletable(volume: Volume | None) -> Pending | None:
            return Pending("its losing twin to be deletable") if volume and volume.status in _UNDELETABLE_YET else None

        while volume := await self._item.wait(look, until_deletable, at_once=True):
            if volume.name != self._lost_name:  # the rename never landed, so others may have it
                return
            try:
                if volume.status != "deleting":
                    await self._item.write_unless_gone(self._cinder.delete_volume(volume_id))
            except Passing as setback:
                await self._item.back_off(setback)
            except Failure:
                # An earlier delete, whose reply was lost, may have landed since the look.
                if (volume := await look()) and volume.status != "deleting":
                    raise
            else:
                await self._item.wait(look, lambda volume: judge_deletion("volume", volume))
                return
