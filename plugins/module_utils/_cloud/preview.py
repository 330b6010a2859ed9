# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Under --check, the cloud as it would be after the detaches and deletions that earlier tasks have predicted."""

from __future__ import annotations

from collections.abc import Collection

from .records import VOLUMES_ATTACHED
from .wire import Json

RESULT_KEY = "_stowage_removals"
"""Maps the id of a resource, or an `attachment_key`, to whether the task would remove it. The action takes it out."""


def attachment_key(volume_id: str, server_id: str) -> str:
    """With a blank server it stands for the volume's having lost some attachment."""
    return f"{volume_id} on {server_id}"


def without(removed: Collection[str], row: Json) -> Json | None:
    """`row` is a volume, snapshot, backup, attachment record or server."""
    if row["id"] in removed or (row.get("instance") and attachment_key(row["volume_id"], row["instance"]) in removed):
        return None
    if VOLUMES_ATTACHED in row:
        staying = [each for each in row[VOLUMES_ATTACHED] if attachment_key(each["id"], row["id"]) not in removed]
        return row | {VOLUMES_ATTACHED: staying}
    if attachment_key(row["id"], "") in removed:
        staying = [
            each for each in row.get("attachments", ()) if attachment_key(row["id"], each["server_id"]) not in removed
        ]
        return row | {"attachments": staying, "status": row["status"] if staying else "available"}
    return row
