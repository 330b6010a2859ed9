# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The module `server_boot`: the volumes first, then the server, then what a server that exists still lacks."""

from __future__ import annotations

from ..._cloud.microversions import Feature, Offer
from ..._cloud.records import Server
from ..._cloud.shapes import server_shape
from ..._cloud.wire import Json
from ..._engine.context import TaskContext
from ..._engine.job import AnyJob
from ..._engine.report import report
from ..._engine.scheduler import carry_out, check_all, check_quota, converge_all
from ..._engine.tracker import Tracker
from ..attachment.job import AttachmentJob
from ..attachment.steps import AttachmentWish
from ..operation import Operation
from ..volume.job import VolumeJob
from .job import BootJob
from .wish import SPEC, DiskWish, wish_from


async def _perform(context: TaskContext) -> Json:
    wish = wish_from(context.options)
    if any(disk.delete_on_termination for disk in wish.disks):
        context = context.having(wait=True)  # the flag is set when the server is active
    volumes = [VolumeJob(context, disk.volume) for disk in wish.disks]
    boot = BootJob(context, wish, volumes)
    attachments: list[AttachmentJob] = []
    is_sound = await check_all(context, volumes) and await check_quota(context, volumes)
    is_sound = is_sound and await check_all(context, [boot])
    if is_sound and boot.server and boot.server.id:
        attachments = _attachment_jobs(context, boot, volumes)
        is_sound = await check_all(context, attachments)
    if (
        is_sound
        and not context.is_check
        and await converge_all(context, volumes)
        and await converge_all(context, [boot])
    ):
        attachments = _attachment_jobs(context, boot, volumes)
        if context.waits or not boot.request:
            await carry_out(context, attachments)
    jobs: list[AnyJob] = [*volumes, boot, *attachments]
    boot.warn_of_twins()
    result = report(context, jobs, {}, is_single=False)
    if result.get("failed") or boot.server is None:
        return result
    return result | {
        "server": await _shape(context, boot.server),
        "attachments": _attachments(boot, volumes, attachments),
    }


def _lacks_its_flag(root: DiskWish, job: VolumeJob, server: Server, offer: Offer) -> bool:
    is_there_without_it = job.volume is not None and server.volumes.get(job.volume.id) is False
    return bool(root.delete_on_termination) and is_there_without_it and offer.has(Feature.CHANGE_DELETE_FLAG)


def _attachment_jobs(context: TaskContext, boot: BootJob, volumes: list[VolumeJob]) -> list[AttachmentJob]:
    """If the root volume has a job, that comes first."""
    assert boot.server
    assert boot.seen
    wish, server, offer = boot.wish, boot.server, boot.seen.offer
    jobs = []
    for disk, made in zip(wish.disks, volumes, strict=True):
        if not disk.is_root or _lacks_its_flag(disk, made, server, offer):
            name_or_id = (made.volume and made.volume.id) or disk.volume.name
            attachment = AttachmentWish(
                server.id, name_or_id, tag=disk.tag, delete_on_termination=disk.delete_on_termination
            )
            expected = made.outlook.volume if made.outlook and (made.has_work or context.is_check) else None
            jobs.append(AttachmentJob(context, attachment, expected=expected))
    return jobs


def _attachments(boot: BootJob, volumes: list[VolumeJob], jobs: list[AttachmentJob]) -> list[Json | None]:
    if all(job.seen for job in jobs) and jobs:
        data_disks = sum(not disk.is_root for disk in boot.wish.disks)
        return [job.attachment() for job in jobs[len(jobs) - data_disks :]]
    return [
        {
            "server_id": (boot.server and boot.server.id) or None,
            "volume_id": (made.volume and made.volume.id) or None,
            "attachment_id": None,
            "device": None,
            "tag": disk.tag,
            "delete_on_termination": bool(disk.delete_on_termination),
        }
        for disk, made in zip(boot.wish.disks, volumes, strict=True)
        if not disk.is_root
    ]


async def _shape(context: TaskContext, server: Server) -> Json:
    """The work is done, so if the fuller reply can't be had, the last one will do."""
    in_full = (
        await Tracker(context, "show it").attempt(context.cloud.nova.server_in_full(server.id)) if server.id else None
    )
    return server_shape(in_full or server)


OPERATION = Operation("boot the server", SPEC, _perform)
