# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""A listed volume, cut down to what a survey reads. A cloud's worth of whole rows takes half a gigabyte."""

from __future__ import annotations

import sys

from ..._cloud.wire import Json

_OWN = ("id", "name", "size", "created_at", "updated_at", "description", "metadata", "attachments", "multiattach")
_SOURCES = ("snapshot_id", "source_volid", "group_id", "consistencygroup_id")
# Many volumes have the same text in these.
_COMMON = (
    "status",
    "volume_type",
    "availability_zone",
    "user_id",
    "os-vol-tenant-attr:tenant_id",
    "migration_status",
    "os-vol-mig-status-attr:migstat",
)
# For these, null says something else than a missing key.
_TELLING = ("service_uuid", "volume_type_id", "os-vol-host-attr:host")


def trimmed(row: Json) -> Json:
    kept = {key: value for key in (*_OWN, *_SOURCES) if (value := row.get(key))}
    kept |= {key: sys.intern(value) for key in _COMMON if (value := row.get(key))}
    kept |= {key: row[key] and sys.intern(row[key]) for key in _TELLING if key in row}
    if image := row.get("volume_image_metadata"):
        kept["volume_image_metadata"] = {"image_id": image.get("image_id")}
    if row.get("consumes_quota") is False:
        kept["consumes_quota"] = False
    return kept
