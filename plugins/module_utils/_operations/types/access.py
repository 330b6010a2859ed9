# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The module `volume_type_access`."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ..._cloud.api import path_of
from ..._cloud.records import VolumeType
from ..._cloud.wire import Json
from ..._engine.context import TaskContext
from ..._engine.job import Plan
from ..._errors import Code, Failure, quoted
from ..._option_types import SELECTOR, STATE
from ..._options import Options, suboptions
from ..lookup import assumed
from ..plain import Call, CallJob, plain_operation
from .common import current_type, projects_with_access, type_shape

_ENTRY = suboptions(
    {"name": SELECTOR, "project": SELECTOR, "project_domain": SELECTOR, "state": STATE},
    required_one_of=[["name"], ["project"]],
)


@dataclass(frozen=True)
class AccessObservation:
    volume_type: VolumeType | None
    project_id: str
    has_access: bool = False


class AccessJob(CallJob[AccessObservation]):
    def __init__(self, context: TaskContext, entry: Options) -> None:
        self._entry, self._is_present = entry, entry["state"] != "absent"
        verb = "open" if self._is_present else "close"
        goal = f"{verb} volume type {quoted(entry['name'])} to project {quoted(entry['project'])}"
        domain = f" in {entry['project_domain']}" if entry["project_domain"] else ""
        super().__init__(context, goal, f"{entry['name']} for {entry['project']}{domain}")

    async def observe(self) -> AccessObservation:
        found = await current_type(self.cloud.cinder, self._entry["name"])
        project = await self.cloud.keystone.project(self._entry["project"], self._entry["project_domain"])
        projects = await projects_with_access(self.cloud.cinder, found) if found and not found.is_public else []
        return AccessObservation(found, project.id, project.id in projects)

    def plan(self, seen: AccessObservation) -> Plan[AccessObservation, Call]:
        if seen.volume_type is None:
            return Plan(seen, assumption=assumed("volume type", self._entry["name"], is_check=self.context.assumes))
        if seen.volume_type.is_public:
            cure = "first make it private, with `is_public: false` in volume_type"
            raise Failure(Code.CANNOT_CHANGE, "the type is public, so every project may use it", cure)
        if seen.has_access == self._is_present:
            return Plan(seen)
        body = {"addProjectAccess" if self._is_present else "removeProjectAccess": {"project": seen.project_id}}
        call = Call("change its access", "POST", path_of("types", seen.volume_type.id, "action"), body)
        return Plan(replace(seen, has_access=self._is_present), (call,))

    def identity(self, seen: AccessObservation) -> tuple[str, str] | None:
        return (seen.volume_type.id, seen.project_id) if seen.volume_type else None

    def view(self, seen: AccessObservation) -> Json:
        return {"project": seen.project_id, "has_access": seen.has_access}

    def returned(self) -> Json | None:
        return type_shape(self.seen.volume_type) if self.seen and self.seen.volume_type else None


OPERATION = plain_operation(
    "manage the access to volume types",
    _ENTRY,
    AccessJob,
    returns="volume_type",
    list_name="accesses",
    plain="project",
    defaults={"state": "present"},
)
