# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Storage that gives a volume more than was asked for. Without a note of that, the next run would see a shrink."""

from __future__ import annotations

import math
import re

from ..._cloud.records import Volume
from ..._metadata import ROUNDED

# PowerFlex allocates in steps of this many GiB.
_USUAL_STEP = 8


def rounding(asked: int, given: int) -> dict[str, str]:
    """The note, as metadata."""
    return {ROUNDED: f"{asked}:{given}"} if given > asked else {}


def usually_rounded(size: int) -> int:
    return math.ceil(size / _USUAL_STEP) * _USUAL_STEP


def smallest_size(volume: Volume) -> int:
    """The least that a task may ask for without asking for a shrink."""
    note = re.fullmatch(r"([0-9]{1,10}):([0-9]{1,10})", volume.metadata.get(ROUNDED, ""))
    return min(int(note[1]), volume.size) if note and int(note[2]) == volume.size else volume.size
