# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The module `volume_type_info`."""

from __future__ import annotations

import asyncio

from ..._cloud.api import unless_forbidden
from ..._cloud.cinder import Cinder
from ..._cloud.records import VolumeType
from ..._cloud.wire import Json
from ..._engine.context import TaskContext
from ..._engine.report import look_up
from ..._option_types import SELECTOR, many
from ..._options import suboptions
from ..operation import Operation
from .common import encryption_of, encryption_shape, projects_with_access, type_shape

_GOAL = "look up volume types"


async def _search(context: TaskContext) -> Json:
    cinder, name, names = context.cloud.cinder, context.options["name"], context.options["names"]
    if name:
        return await _describe(cinder, await cinder.find_type(name))
    types = await cinder.types() if names is None else [await cinder.find_type(each) for each in names]
    found = await asyncio.gather(*(_describe(cinder, each) for each in types))
    return {"volume_types": [each.pop("volume_type") | each for each in found]}


async def _describe(cinder: Cinder, volume_type: VolumeType) -> Json:
    """A project's member may not read the last two."""
    encryption = await unless_forbidden(encryption_of(cinder, volume_type))
    projects = None if volume_type.is_public else await unless_forbidden(projects_with_access(cinder, volume_type))
    return {
        "volume_type": type_shape(volume_type),
        "encryption": None if encryption is None else encryption_shape(encryption),
        "access_project_ids": projects,
    }


_SPEC = suboptions({"name": SELECTOR, "names": many(SELECTOR)}, mutually_exclusive=[["name", "names"]])
OPERATION = Operation(_GOAL, _SPEC, lambda context: look_up(context, _GOAL, _search(context)))
