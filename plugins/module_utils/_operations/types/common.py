# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Reads that the modules for volume types share."""

from __future__ import annotations

from ..._cloud.api import path_of
from ..._cloud.cinder import Cinder, types_matching
from ..._cloud.records import VolumeType
from ..._cloud.resources import only
from ..._cloud.shapes import sdk_shape
from ..._cloud.wire import Json
from ..._errors import Code, Failure


async def current_type(cinder: Cinder, name_or_id: str) -> VolumeType | None:
    return only(types_matching(await cinder.current_types(), name_or_id), "volume type", name_or_id)


async def a_volume_of(cinder: Cinder, volume_type: VolumeType) -> str | None:
    """The id of one volume of that type, in any project."""
    query = {"all_tenants": "true", "volume_type_id": volume_type.id}
    rows, _is_whole = await cinder.first_rows("/volumes/detail", "volumes", query, 1)
    # Cinder drops the filter for a user who isn't an administrator.
    return next((row["id"] for row in rows if row["volume_type"] in (volume_type.name, volume_type.id)), None)


def refuse_if_in_use(volume_id: str | None) -> None:
    if volume_id:
        cure = "retype or delete its volumes first, or make a new type"
        raise Failure(Code.IN_USE, f"volume {volume_id} has that type, and Cinder changes no type that is in use", cure)


async def encryption_of(cinder: Cinder, volume_type: VolumeType) -> Json:
    """Empty if it has none."""
    return await cinder.show(path_of("types", volume_type.id, "encryption"), None) or {}


async def projects_with_access(cinder: Cinder, volume_type: VolumeType) -> list[str]:
    """For a private type."""
    body = await cinder.read(path_of("types", volume_type.id, "os-volume-type-access"), key="volume_type_access")
    return sorted(row["project_id"] for row in body["volume_type_access"])


def type_shape(volume_type: VolumeType) -> Json:
    row = volume_type.json | {"os-volume-type-access:is_public": volume_type.is_public}
    return sdk_shape("block_storage.v3.type.Type", row)


def encryption_shape(encryption: Json) -> Json:
    return sdk_shape("block_storage.v3.type.TypeEncryption", encryption)
