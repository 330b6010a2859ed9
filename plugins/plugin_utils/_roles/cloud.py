# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Reading the cloud modules' results. Ansible may have masked a name in them, so volumes go by position and id."""

from __future__ import annotations

from collections.abc import Sequence

from ...module_utils._errors import Code, Failure, listed, quoted
from .variables import Json


def matches_in(found: Json) -> list[list[Json]]:
    """From a result of `volume_info`, the volumes that each name or id found. A skipped task found nothing."""
    by_id = {volume["id"]: volume for volume in found.get("volumes", ())}
    return [[by_id[volume_id] for volume_id in ids] for ids in found.get("matches", ())]


def only_one(name: str, matches: Sequence[Json]) -> Json | None:
    if len(matches) > 1:
        cause = f"more than one volume is named {quoted(name)} ({listed(volume['id'] for volume in matches)})"
        raise Failure(Code.AMBIGUOUS_NAME, cause, "give the `id` of the one that you mean")
    return matches[0] if matches else None


def may_be_running(server: Json | None) -> bool:
    """A paused or suspended server counts: it still has its filesystems mounted."""
    return server is not None and server["status"] not in ("SHUTOFF", "SHELVED", "SHELVED_OFFLOADED")
