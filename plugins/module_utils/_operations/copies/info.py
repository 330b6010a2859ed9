# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The modules `volume_snapshot_info` and `volume_backup_info`."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from ..._cloud.records import Copy, Volume
from ..._cloud.shapes import block_storage_shape
from ..._cloud.wire import Json
from ..._engine.context import TaskContext
from ..._engine.report import look_up
from ..._errors import invalid
from ..._option_types import DURATION, FLAG, SELECTOR, duration, many
from ..._options import Options, suboptions
from ..operation import Operation
from .archive import Archive, is_usable, warning_of_backups_left
from .retention import newest_first

_SPEC = suboptions(
    dict.fromkeys(("name", "volume", "status", "series"), SELECTOR)
    | {"volumes": many(SELECTOR), "max_age": DURATION, "details": FLAG},
    mutually_exclusive=[["volume", "volumes"]],
)


@dataclass(frozen=True)
class _Shelf:
    """The copies that one name or id leads to."""

    reference: str
    volume: Volume | None
    copies: Sequence[Copy]


async def _search(noun: str, context: TaskContext) -> Json:
    options, resources = context.options, context.cloud.cinder.copies(noun)
    references = [options["volume"]] if options["volume"] else options["volumes"]
    if options["max_age"] and references is None:
        raise invalid("`max_age` needs `volumes` or `volume`", "name the volumes that should have copies")
    shelves = await asyncio.gather(*(_shelf(noun, context, each) for each in dict.fromkeys(references or ())))
    if references is None:
        copies = await (resources.matching(options["name"]) if options["name"] else resources.every())
    else:
        copies = list({copy.id: copy for shelf in shelves for copy in shelf.copies}.values())
    copies = _matching(copies, options)
    if options["details"] is False:
        copies = [Copy({"id": copy.id, "name": copy.name}) for copy in copies]
    result = {f"volume_{noun}s": [block_storage_shape(noun, copy) for copy in copies]}
    if options["max_age"]:
        oldest = context.cloud.cinder.clouds_time - duration(options["max_age"])
        result["overdue"] = [row for shelf in shelves if (row := _overdue(shelf, options["series"], oldest))]
    return result


async def _shelf(noun: str, context: TaskContext, reference: str) -> _Shelf:
    archive = Archive(context.cloud.cinder, noun)
    volume, copies = await archive.find(reference)
    left = await archive.left_behind(volume.name) if volume and not copies else []
    if warning := warning_of_backups_left(reference, left):
        context.warn(warning)
    return _Shelf(reference, volume, copies)


def _matching(copies: Sequence[Copy], options: Options) -> list[Copy]:
    name = options["name"]
    settled = {(copy.origin_id, copy.name) for copy in copies if not copy.is_claim}
    return newest_first(
        copy
        for copy in copies
        if not (copy.is_claim and (copy.origin_id, copy.name) in settled)
        and (not name or name == copy.name or name.lower() == copy.id)
        and (not options["status"] or options["status"].lower() == copy.status)
        and options["series"] in (None, copy.series)
    )


def _overdue(shelf: _Shelf, series: str | None, oldest: datetime) -> Json | None:
    good = (copy for copy in shelf.copies if is_usable(copy) and series in (None, copy.series))
    newest = max((copy.taken_at for copy in good), default=None)
    if newest and newest >= oldest:
        return None
    return {
        "name": shelf.volume.name if shelf.volume else shelf.reference,
        "id": shelf.volume.id if shelf.volume else None,
        "last_copied_at": newest and f"{newest:%Y-%m-%dT%H:%M:%SZ}",
    }


def _operation(noun: str) -> Operation:
    goal = f"look up {noun}s"
    return Operation(goal, _SPEC, lambda context: look_up(context, goal, _search(noun, context)))


SNAPSHOT_INFO = _operation("snapshot")
BACKUP_INFO = _operation("backup")
