# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The project's quota in Cinder."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from .wire import Json

LARGEST_VOLUME = "per_volume_gigabytes"
_BY_TYPE = ("volumes", "gigabytes", "snapshots")


class Counted(NamedTuple):
    """One thing that the quota counts, such as `gigabytes`, in the whole project or in one volume type."""

    resource: str
    volume_type: str | None = None


@dataclass(frozen=True)
class Allowance:
    limit: int | None = None
    """None is no limit."""
    used: int = 0
    """With what Cinder has reserved for requests that are under way."""

    @property
    def room(self) -> int | None:
        return None if self.limit is None else max(self.limit - self.used, 0)


Quota = dict[Counted, Allowance]


def quota_from(quota_set: Json) -> Quota:
    quota = {}
    for key, figures in quota_set.items():
        if isinstance(figures, dict):
            resource, _, volume_type = key.partition("_")
            counted = Counted(resource, volume_type) if volume_type and resource in _BY_TYPE else Counted(key)
            used = figures.get("in_use", 0) + figures.get("reserved", 0)
            quota[counted] = Allowance(figures["limit"] if figures["limit"] >= 0 else None, used)
    return quota
