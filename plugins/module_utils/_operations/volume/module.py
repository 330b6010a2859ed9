# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The module `volume`."""

from __future__ import annotations

from ..._cloud.cloud import Cloud
from ..._cloud.records import Volume
from ..._cloud.shapes import block_storage_shape
from ..._cloud.wire import Json
from ..._engine.context import TaskContext
from ..._engine.report import report
from ..._engine.scheduler import carry_out
from ..._errors import quoted
from ..._options import entries_of, refuse_repeats, with_list
from ..operation import Operation
from .job import VolumeJob
from .wish import ENTRY, wish_from


def volume_shape(volume: Volume | None) -> Json | None:
    return block_storage_shape("volume", volume) if volume else None


def located_shape(cloud: Cloud, volume: Volume | None) -> Json | None:
    """With the key `location`, which openstack.cloud returns from a few modules."""
    if volume is None:
        return None
    place = cloud.place
    project = {"id": volume.project_id, "name": place["project"], "domain_id": None, "domain_name": None}
    location = {"cloud": place["name"], "region_name": place["region"], "zone": volume.zone, "project": project}
    return block_storage_shape("volume", volume) | {"location": location}


async def _perform(context: TaskContext) -> Json:
    wishes = [wish_from(entry) for entry in entries_of(context.options, "volumes")]
    names = (name for wish in wishes for name in (wish.name, wish.properties.get("name")) if name)
    refuse_repeats(f"volume {quoted(name)}" for name in names)
    jobs = [VolumeJob(context, wish) for wish in wishes]
    await carry_out(context, jobs)
    volumes = [volume_shape(job.volume) if job.wish.is_present else None for job in jobs]
    return report(context, jobs, {"volume": volumes}, is_single=context.options["volumes"] is None)


_SPEC = with_list(
    ENTRY, "volumes", plain="name", instead_of=["name", "id"], state="present", retype="refuse", cascade=False
)
OPERATION = Operation("manage volumes", _SPEC, _perform)
