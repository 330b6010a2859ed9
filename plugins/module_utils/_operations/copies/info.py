# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The modules `volume_snapshot_info` and `volume_backup_info`."""

from __future__ import annotations

from ..._cloud.records import Copy
from ..._cloud.shapes import block_storage_shape
from ..._cloud.wire import Json
from ..._engine.context import TaskContext
from ..._engine.report import look_up
from ..._option_types import FLAG, SELECTOR, is_id
from ..._options import suboptions
from ..lookup import find_volume
from ..operation import Operation
from .reader import CopyReader
from .retention import newest_first

_SPEC = suboptions(dict.fromkeys(("name", "volume", "status", "series"), SELECTOR) | {"details": FLAG})


async def _search(noun: str, context: TaskContext) -> Json:
    options, cinder = context.options, context.cloud.cinder
    name, volume = options["name"], options["volume"]
    if volume:
        found = None if is_id(volume) else (await find_volume(cinder, volume)).volume
        volume_id = found.id if found else volume.lower()
        copies = await CopyReader(cinder, noun).read(volume_id)
    else:
        copies = await (cinder.copies(noun).matching(name) if name else cinder.copies(noun).every())
    settled = {(copy.origin_id, copy.name) for copy in copies if not copy.is_claim}
    copies = newest_first(
        copy
        for copy in copies
        if not (copy.is_claim and (copy.origin_id, copy.name) in settled)
        and (not name or name == copy.name or name.lower() == copy.id)
        and (not options["status"] or options["status"].lower() == copy.status)
        and options["series"] in (None, copy.series)
    )
    if options["details"] is False:
        copies = [Copy({"id": copy.id, "name": copy.name}) for copy in copies]
    return {f"volume_{noun}s": [block_storage_shape(noun, copy) for copy in copies]}


def _operation(noun: str) -> Operation:
    goal = f"look up {noun}s"
    return Operation(goal, _SPEC, lambda context: look_up(context, goal, _search(noun, context)))


SNAPSHOT_INFO = _operation("snapshot")
BACKUP_INFO = _operation("backup")
