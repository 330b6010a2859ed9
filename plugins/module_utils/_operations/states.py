# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""What the states of volumes and servers mean for someone who wants to act on them."""

from __future__ import annotations

from collections.abc import Mapping

from .._cloud.records import Image, Server, Stored
from .._engine.tracker import Pending
from .._errors import Code, Failure, quoted

AT_REST = frozenset({"available", "in-use"})
# In these a volume has its data and is merely occupied. In any other, known or not, it isn't ready yet.
_OCCUPIED = frozenset({"reserved", "attaching", "detaching", "backing-up", "uploading", "extending", "retyping"})
MOVING_DATA = frozenset({"backing-up", "restoring-backup", "retyping"})
_PARKED = {
    "awaiting-transfer": "accept or cancel the transfer",
    "maintenance": "ask the cloud's operator to finish its migration",
}
_SERVER_CURES = {"ERROR": "repair or delete it", "RESCUE": "unrescue it", "SUSPENDED": "resume it"}


def refuse_if_in_error(noun: str, resource: Stored) -> None:
    if resource.is_in_error:
        cure = "ask the cloud's operator to reset its state" if resource.status == "error_deleting" else None
        raise Failure(Code.RESOURCE_ERROR, f"{noun} {resource.id} is in state {resource.status}", cure)


def refuse_if_an_image_needs(snapshot: Stored, images_by_snapshot: Mapping[str, Image]) -> None:
    """An image of a server that boots from a volume holds no data. It only points at snapshots."""
    if image := images_by_snapshot.get(snapshot.id):
        cause = f"image {quoted(image.name)} ({image.id}) boots from snapshot {snapshot.id}"
        raise Failure(Code.IN_USE, cause, "delete that image first")


def until_ready(volume: Stored) -> Pending | None:
    """For a task that changes nothing about the volume."""
    refuse_if_in_error("volume", volume)
    if volume.status in AT_REST or volume.status in _OCCUPIED or volume.status in _PARKED:
        return None
    return until_it_leaves("volume", volume)


def until_at_rest(volume: Stored) -> Pending | None:
    refuse_if_in_error("volume", volume)
    if volume.status in AT_REST:
        return None
    if volume.status in _PARKED:
        raise Failure(Code.NEEDS_A_PERSON, f"volume {volume.id} is in state {volume.status}", _PARKED[volume.status])
    if volume.status != "reserved":
        return until_it_leaves("volume", volume)
    stays = Failure(
        Code.NEEDS_A_PERSON,
        f"volume {volume.id} stays reserved, as for a shelved or building server",
        "unshelve that server, let it finish, or detach the volume",
    )
    return Pending("the volume to leave state reserved", stays, patience=30)


def until_it_leaves(noun: str, resource: Stored) -> Pending:
    return Pending(f"the {noun} to leave state {resource.status}")


def judge_deletion(noun: str, resource: Stored | None) -> Pending | None:
    if resource is None:
        return None
    if resource.is_being_deleted:
        return Pending(f"the {noun} to be deleted")
    refuse_if_in_error(noun, resource)
    raise Failure(
        Code.ROLLED_BACK,
        f"Cinder accepted the request to delete {noun} {resource.id}, then rolled it back to {resource.status}",
        "delete what depends on it in the storage, such as clones, and try again",
    )


def until_server_is_idle(server: Server) -> Pending | None:
    if server.is_locked:
        raise Failure(Code.SERVER_LOCKED, f"server {server.id} is locked")
    if server.status == "BUILD":
        return Pending("the server to be built")
    return Pending(f"the server to finish {server.task}") if server.task else None


def refuse_if_server_is_unfit(server: Server) -> None:
    if cure := _SERVER_CURES.get(server.status):
        raise Failure(Code.NEEDS_A_PERSON, f"server {server.id} is in state {server.status}", cure)
