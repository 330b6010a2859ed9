# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Reading the cloud modules' results."""

from __future__ import annotations

from collections.abc import Sequence

from ...module_utils._guest.options import invalid
from .description import Json


def named(name_or_id: str, volumes: Sequence[Json]) -> list[Json]:
    return [volume for volume in volumes if volume["name"] == name_or_id or volume["id"] == name_or_id.lower()]


def only_one(name: str, matches: Sequence[Json]) -> Json | None:
    if len(matches) > 1:
        ids = ", ".join(volume["id"] for volume in matches)
        raise invalid(f"More than one volume is named {name} ({ids}); rename the others, or give its id.")
    return matches[0] if matches else None


def may_be_running(server: Json | None) -> bool:
    """A paused or suspended server counts: it still has its filesystems mounted."""
    return server is not None and server["status"] not in ("SHUTOFF", "SHELVED", "SHELVED_OFFLOADED")
