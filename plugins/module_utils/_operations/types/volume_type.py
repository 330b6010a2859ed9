# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The module `volume_type`."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ..._cloud.api import path_of
from ..._cloud.cinder import types_matching
from ..._cloud.records import VolumeType
from ..._cloud.resources import only
from ..._cloud.wire import Json
from ..._engine.context import TaskContext
from ..._engine.job import Plan
from ..._errors import quoted
from ..._option_types import FLAG, FREE_TEXT, SELECTOR, STATE, TEXT_BY_KEY
from ..._options import Options, suboptions
from ..lookup import refuse_an_id_as_name
from ..plain import Call, CallJob, differing, given, overlaid, plain_operation
from .common import a_volume_of, refuse_if_in_use, type_shape

_ENTRY = suboptions(
    {"name": SELECTOR, "state": STATE, "description": FREE_TEXT, "is_public": FLAG, "extra_specs": TEXT_BY_KEY},
    required_one_of=[["name"]],
)


@dataclass(frozen=True)
class TypeObservation:
    volume_type: VolumeType | None = None
    used_by: str | None = None
    """The id of a volume that has the type. It is read only for a change that this would stop."""
    spare_id: str | None = None
    """Of a type that this run made in the same instant as a rival made its twin."""


class TypeJob(CallJob[TypeObservation]):
    def __init__(self, context: TaskContext, entry: Options) -> None:
        self._entry, self._name, self._is_present = entry, entry["name"], entry["state"] != "absent"
        verb = "provide" if self._is_present else "delete"
        super().__init__(context, f"{verb} volume type {quoted(self._name)}", self._name)
        self._own_ids: list[str] = []

    async def observe(self) -> TypeObservation:
        matches = types_matching(await self.cloud.cinder.current_types(), self._name)
        if len(matches) > 1 and (own := [each.id for each in matches if each.id in self._own_ids]):
            return TypeObservation(spare_id=own[0])
        found = only(matches, "volume type", self._name)
        if found and (not self._is_present or differing(self._entry["extra_specs"] or {}, found.extra_specs)):
            return TypeObservation(found, await a_volume_of(self.cloud.cinder, found))
        return TypeObservation(found)

    def plan(self, seen: TypeObservation) -> Plan[TypeObservation, Call]:
        found, specs = seen.volume_type, self._entry["extra_specs"] or {}
        fields = given(self._entry, ("description", "is_public"))
        refuse_if_in_use(seen.used_by)
        if doomed := seen.spare_id or (found.id if found and not self._is_present else None):
            return Plan(TypeObservation(), (Call("delete it", "DELETE", path_of("types", doomed)),))
        if not self._is_present:
            return Plan(seen)
        if found is None:
            refuse_an_id_as_name("volume type", self._name)
            new = VolumeType({"name": self._name, "extra_specs": overlaid({}, specs), **fields})
            body = {key: new.json[key] for key in new.json.keys() - {"is_public"}}
            body["os-volume-type-access:is_public"] = new.is_public
            purpose = f"create it in place of {self._own_ids[-1]}" if self._own_ids else "create it"
            return Plan(TypeObservation(new), (Call(purpose, "POST", "/types", {"volume_type": body}),))
        after = found.having(**fields, extra_specs=overlaid(found.extra_specs, specs))
        return Plan(replace(seen, volume_type=after), tuple(_changes(found, fields, specs)))

    async def apply(self, step: Call, seen: TypeObservation) -> None:
        if step.path != "/types":
            await super().apply(step, seen)
            return
        reply = await self.tracker.write(self.cloud.cinder.write(step.method, step.path, step.body))
        self._own_ids.append(reply["volume_type"]["id"])

    def identity(self, seen: TypeObservation) -> str | None:
        return seen.volume_type.id if seen.volume_type else None

    def view(self, seen: TypeObservation) -> Json:
        found = seen.volume_type
        if found is None:
            return {}
        return {"description": found.description, "is_public": found.is_public, "extra_specs": found.extra_specs}

    def returned(self) -> Json | None:
        return type_shape(self.seen.volume_type) if self.seen and self.seen.volume_type else None


def _changes(found: VolumeType, fields: Json, specs: Json) -> list[Call]:
    path, calls = path_of("types", found.id), []
    if changed := differing(fields, {"description": found.description, "is_public": found.is_public}):
        calls.append(Call(f"set its {' and '.join(changed)}", "PUT", path, {"volume_type": changed}))
    specs = differing(specs, found.extra_specs)
    for key in (key for key, value in specs.items() if value is None):
        calls.append(Call(f"remove the extra spec {key}", "DELETE", path + path_of("extra_specs", key)))
    if new := overlaid({}, specs):
        calls.append(Call("set its extra specs", "POST", f"{path}/extra_specs", {"extra_specs": new}))
    return calls


OPERATION = plain_operation(
    "manage volume types",
    _ENTRY,
    TypeJob,
    returns="volume_type",
    list_name="volume_types",
    plain="name",
    defaults={"state": "present"},
)
