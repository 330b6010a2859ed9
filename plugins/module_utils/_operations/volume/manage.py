# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The module `volume_manage`.

It takes no part in the contest for a name, whose loser is deleted. Here the loser would be someone's data. The storage
lets only one run take a volume in, so a rival's try fails, and is then unmanaged, which never touches the storage.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

from ..._cloud.api import path_of
from ..._cloud.microversions import Feature
from ..._cloud.records import Volume
from ..._cloud.resources import only
from ..._cloud.wire import Json, Reply
from ..._engine.context import TaskContext
from ..._engine.job import Job, Plan
from ..._engine.tracker import Judge, Pending
from ..._errors import Code, Failure, Unclear, invalid, quoted
from ..._metadata import MANAGED_FROM
from ..._option_types import FLAG, FREE_TEXT, SELECTOR, SETTING, STATE, VOLUME_METADATA
from ..._options import Options, suboptions
from ..lookup import refuse_an_id_as_name
from ..plain import Call, given, overlaid, plain_operation
from ..states import until_it_leaves, until_ready
from .job import VolumeJob
from .module import volume_shape
from .steps import Delete
from .wish import VolumeWish

_ENTRY = suboptions(
    dict.fromkeys(("name", "source_name", "source_id", "host"), SELECTOR)
    | dict.fromkeys(("availability_zone", "volume_type"), SETTING)
    | {"state": STATE, "description": FREE_TEXT, "bootable": FLAG, "metadata": VOLUME_METADATA},
    required_one_of=[["name"]],
)
_TIME_TO_LAND = 10
_WHY_NOT = "check the source, the type and the quota, and see Cinder's log"


@dataclass(frozen=True)
class ManageObservation:
    volumes: tuple[Volume, ...]
    """All that have the name."""
    on_storage: Json | None = None
    """What the back end says of the source. Empty if it has none, and None if it wasn't asked or can't tell."""


class ManageJob(Job[ManageObservation, Call]):
    def __init__(self, context: TaskContext, entry: Options) -> None:
        super().__init__(context, f"manage volume {quoted(entry['name'])}", entry["name"])
        self._entry, self._cinder = entry, context.cloud.cinder
        self._ref = {key.replace("_", "-"): value for key, value in given(entry, ("source_name", "source_id")).items()}
        if not (self._ref and entry["host"]):
            raise invalid("`host` and one of `source_name` and `source_id` are needed", "add them to the task")
        self._source: str = entry["source_name"] or entry["source_id"]
        self._has_tried = False

    async def observe(self) -> ManageObservation:
        seen = ManageObservation(tuple(await self._cinder.volumes.matching(self.label)))
        for volume in seen.volumes:
            self.tracker.saw(volume.status, volume_id=volume.id)
        if any(self._is_ours(volume) and not volume.is_in_error for volume in seen.volumes):
            return seen
        rows = await self._cinder.manageable_volumes(self._entry["host"])
        if rows is None:
            return seen
        on_storage = next((row for row in rows if self._source in row["reference"].values()), {})
        # Again, since a rival may have taken the source in while the storage was being listed.
        return ManageObservation(tuple(await self._cinder.volumes.matching(self.label)), on_storage)

    def _is_ours(self, volume: Volume) -> bool:
        return volume.metadata.get(MANAGED_FROM) == self._source

    def plan(self, seen: ManageObservation) -> Plan[ManageObservation, Call]:
        tries = [volume for volume in seen.volumes if self._is_ours(volume)]
        if going := next((each for each in tries if each.status == "creating" or each.is_being_deleted), None):
            return Plan(seen, busy=until_it_leaves("volume", going))
        is_free = bool(seen.on_storage and seen.on_storage["safe_to_manage"])
        # Cinder shows a failed try as any other error. The proof is that the data is elsewhere.
        is_elsewhere = is_free or any(not each.is_in_error for each in tries)
        failed = [each for each in tries if each.status == "error" and is_elsewhere]
        others = tuple(each for each in seen.volumes if each not in failed)
        tidying = tuple(_unmanaging(each.id) for each in failed)
        if others:
            busy = next(filter(None, map(until_ready, others)), None)
            if not (busy or any(map(self._is_ours, others))) and is_free:
                raise Failure(Code.CANNOT_CHANGE, f"volume {others[0].id} has that name", "choose another name")
            only(() if busy else others, "volume", self.label)
            return Plan(replace(seen, volumes=others), tidying, busy)
        if self._has_tried and failed:
            raise Failure(Code.RESOURCE_ERROR, "the storage didn't let Cinder take it in", _WHY_NOT)
        self._refuse_an_unfit_source(seen.on_storage)
        body = given(self._entry, ("name", "host", "description", "bootable", "volume_type", "availability_zone"))
        body |= {"ref": self._ref, "metadata": overlaid(self._entry["metadata"] or {}, {MANAGED_FROM: self._source})}
        new = Volume(body | {"status": "available", "size": (seen.on_storage or {}).get("size")})
        manage = Call("manage it", "POST", "/manageable_volumes", {"volume": body})
        return Plan(ManageObservation((new,)), (*tidying, manage))

    def _refuse_an_unfit_source(self, row: Json | None) -> None:
        refuse_an_id_as_name("volume", self.label)
        source = f"{quoted(self._source)} on {quoted(self._entry['host'])}"
        if row == {}:
            raise Failure(Code.NOT_FOUND, f"there is no {source}", "check the source and the host")
        if row and not row["safe_to_manage"]:
            raise Failure(Code.IN_USE, f"{source} isn't safe to manage ({row.get('reason_not_safe')})", "see to that")

    async def apply(self, step: Call, seen: ManageObservation) -> Judge[ManageObservation] | None:
        is_manage = step.path == "/manageable_volumes"
        request = self._cinder.write(step.method, step.path, step.body, needs=[Feature.MANAGEABLE_VOLUMES])
        try:
            await (self.tracker.write(request) if is_manage else self.tracker.write_unless_gone(request))
        except Unclear:
            unseen = Pending("the request to land", patience=_TIME_TO_LAND, is_optional=True)
            await self.tracker.wait(self.observe, lambda now: unseen if now.volumes == seen.volumes else None)
            raise
        self._has_tried |= is_manage
        return _until_managed if is_manage else None

    def identity(self, seen: ManageObservation) -> tuple[str, str]:
        return self._entry["host"], self._source

    def view(self, seen: ManageObservation) -> Json:
        return {"name": self.label, "source": self._source} if seen.volumes else {}

    def returned(self) -> Json | None:
        return volume_shape(next(iter(self.seen.volumes), None) if self.seen else None)


def _until_managed(seen: ManageObservation) -> Pending | None:
    under_way = (volume for volume in seen.volumes if volume.status == "creating")
    return next((until_it_leaves("volume", volume) for volume in under_way), None)


def _unmanaging(volume_id: str) -> Call:
    return Call(f"unmanage {volume_id}", "POST", path_of("volumes", volume_id, "action"), {"os-unmanage": None})


class UnmanageJob(VolumeJob):
    """As a delete, with all of its refusals, but the data stays on the storage."""

    def __init__(self, context: TaskContext, entry: Options) -> None:
        super().__init__(context, VolumeWish(entry["name"], is_present=False))
        self.tracker.goal = f"unmanage volume {quoted(entry['name'])}"

    async def _send_delete(self, step: Delete) -> Reply:
        call = _unmanaging(step.volume_id)
        return await self._cinder.write(call.method, call.path, call.body)

    def returned(self) -> None:
        return None


def _job_for(context: TaskContext, entry: Options) -> ManageJob | UnmanageJob:
    return UnmanageJob(context, entry) if entry["state"] == "absent" else ManageJob(context, entry)


OPERATION = plain_operation(
    "manage volumes",
    _ENTRY,
    _job_for,
    returns="volume",
    list_name="volumes",
    plain="name",
    defaults={"state": "present", "bootable": False},
)
