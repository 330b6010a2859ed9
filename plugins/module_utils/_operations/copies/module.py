# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The modules `volume_snapshot` and `volume_backup`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from ..._clock import wall_time
from ..._cloud.records import Copy
from ..._cloud.shapes import block_storage_shape
from ..._cloud.wire import Json
from ..._engine.context import TaskContext
from ..._engine.report import report
from ..._engine.scheduler import carry_out
from ..._errors import listed, quoted
from ..._options import Spec, entries_of, refuse_repeats, suboptions, with_list
from ..operation import Operation
from .job import CopyJob
from .retention import IN_A_CHAIN
from .wish import BACKUP_OPTIONS, FULL_EVERY, SNAPSHOT_OPTIONS, wish_from


async def _perform(noun: str, context: TaskContext) -> Json:
    moment = wall_time()
    entries = entries_of(context.options, "volumes")
    wishes = [wish_from(noun, entry, moment, is_check=context.is_check) for entry in entries]
    refuse_repeats(f"{noun} {quoted(wish.name)} of {quoted(wish.volume or '')}" for wish in wishes if wish.volume != "")
    jobs = [CopyJob(context, wish) for wish in wishes]
    await carry_out(context, jobs)
    shapes = [block_storage_shape(noun, job.copy) if job.copy else None for job in jobs]
    result = report(context, jobs, {noun: shapes}, is_single=context.options["volumes"] is None)
    if noun in result:
        result[f"volume_{noun}"] = result[noun]
    not_pruned = [_summary(copy) | {"reason": reason} for job in jobs for copy, reason in job.not_pruned]
    warn_of_unpruned(context, jobs)
    return result | {"pruned": [_summary(copy) for job in jobs for copy in job.pruned], "not_pruned": not_pruned}


def warn_of_unpruned(context: TaskContext, jobs: Sequence[CopyJob]) -> None:
    # A chain that waits for the next full backup is as it should be.
    stuck = [f"{copy.id} ({reason})" for job in jobs for copy, reason in job.not_pruned if reason != IN_A_CHAIN]
    if stuck:
        context.warn(f"These {jobs[0].wish.noun}s couldn't be pruned: {listed(stuck)}.")


def _summary(copy: Copy) -> Json:
    return {"id": copy.id, "name": copy.name, "volume_id": copy.origin_id, "created_at": copy.json["created_at"]}


def _operation(noun: str, options: Spec, **defaults: Any) -> Operation:
    defaults |= {"state": "present", "force": False}
    spec = with_list(suboptions(options), "volumes", plain="volume", instead_of=["volume"], **defaults)
    return Operation(f"manage {noun}s", spec, partial(_perform, noun))


SNAPSHOT = _operation("snapshot", SNAPSHOT_OPTIONS)
BACKUP = _operation("backup", BACKUP_OPTIONS, is_incremental=False, full_every=FULL_EVERY)
