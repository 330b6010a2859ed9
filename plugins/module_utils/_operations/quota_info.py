# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The module `volume_quota_info`."""

from __future__ import annotations

from .._cloud.wire import Json
from .._engine.context import TaskContext
from .._engine.report import look_up
from .._options import suboptions
from .operation import Operation

_GOAL = "read the quota"


async def _read(context: TaskContext) -> Json:
    whole: Json = {}
    by_type: Json = {}
    for counted, allowance in (await context.cloud.quota()).items():
        part = by_type.setdefault(counted.volume_type, {}) if counted.volume_type else whole
        part[counted.resource] = {"limit": allowance.limit, "used": allowance.used, "room": allowance.room}
    return {"quota": whole, "volume_types": by_type}


OPERATION = Operation(_GOAL, suboptions({}), lambda context: look_up(context, _GOAL, _read(context)))
