# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The module `volume_service_info`."""

from __future__ import annotations

from .._cloud.shapes import sdk_shape
from .._cloud.wire import Json
from .._engine.context import TaskContext
from .._engine.report import look_up
from .._option_types import SELECTOR
from .._options import suboptions
from .operation import Operation
from .plain import given

_GOAL = "look up Cinder's services"
_FILTERS = dict.fromkeys(("binary", "host"), SELECTOR)


async def _search(context: TaskContext) -> Json:
    body = await context.cloud.cinder.read("/os-services", given(context.options, _FILTERS), key="services")
    return {"volume_services": [sdk_shape("block_storage.v3.service.Service", row) for row in body["services"]]}


OPERATION = Operation(_GOAL, suboptions(_FILTERS), lambda context: look_up(context, _GOAL, _search(context)))
