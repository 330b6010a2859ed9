# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""What a change to a volume takes of the quota."""

from __future__ import annotations

from collections import Counter

from ..._cloud.quota import LARGEST_VOLUME, Counted
from ..._cloud.records import Volume
from ..._engine.job import DEFAULT_TYPE


def demand_of(before: Volume | None, after: Volume | None, *, has_source: bool) -> dict[Counted, int]:
    """A new volume with no type gets its source's, which isn't known here, or else the default."""
    demand: Counter[Counted] = Counter()
    for volume, sign in ((before, -1), (after, 1)):
        if volume is None:
            continue
        for volume_type in dict.fromkeys((None, volume.volume_type or (None if has_source else DEFAULT_TYPE))):
            demand[Counted("volumes", volume_type)] += sign
            demand[Counted("gigabytes", volume_type)] += sign * volume.size
    if after and after.size > (before.size if before else 0):
        demand[Counted(LARGEST_VOLUME)] = after.size
    return {counted: amount for counted, amount in demand.items() if amount}
