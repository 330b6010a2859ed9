# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The module `volume`."""

from __future__ import annotations

from ..._cloud.records import Volume
from ..._cloud.shapes import block_storage_shape
from ..._cloud.wire import Json
from ..._engine.fleet import carry_out
from ..._engine.report import report
from ..._engine.run import Run
from ..._errors import quoted
from ..._options import entries_of, refuse_repeats, with_list
from ..operation import Operation
from .job import VolumeJob
from .wish import ITEM, wish_from


def volume_shape(volume: Volume | None) -> Json | None:
    return block_storage_shape("volume", volume) if volume else None


async def _perform(run: Run) -> Json:
    wishes = [wish_from(entry, is_check=run.is_check) for entry in entries_of(run.options, ITEM, "volumes", "name")]
    refuse_repeats(f"volume {quoted(wish.name)}" for wish in wishes if wish.name)
    jobs = [VolumeJob(run, wish) for wish in wishes]
    await carry_out(run, jobs)
    volumes = [volume_shape(job.volume) if job.wish.is_present else None for job in jobs]
    return report(run, jobs, {"volume": volumes}, is_single=run.options["volumes"] is None)


OPERATION = Operation(
    "manage volumes",
    with_list(ITEM, "volumes", state="present", retype="refuse", cascade=False),
    _perform,
    kept_blank=frozenset({"name"}),
)
