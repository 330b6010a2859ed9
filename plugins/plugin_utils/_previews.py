# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Hands what one task would remove under --check on to the later tasks of the run. It holds only ids."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from ansible import constants

from ..module_utils._cloud.preview import RESULT_KEY

_PATH = Path(constants.DEFAULT_LOCAL_TMP, "stowage-removals")  # type: ignore[attr-defined]


def earlier_removals() -> list[str]:
    removals: dict[str, bool] = {}
    # The last line may be one that another fork is still writing.
    for line in _PATH.read_text().split("\n")[:-1] if _PATH.exists() else ():
        removals |= json.loads(line)
    return [key for key, is_removed in removals.items() if is_removed]


def hand_on_removals(result: dict[str, Any], *, is_preview: bool) -> dict[str, Any]:
    """One task with `check_mode` in a real run is no preview: what follows it meets the cloud as it is."""
    if (removals := result.pop(RESULT_KEY, None)) and is_preview:
        with _PATH.open("ab", buffering=0) as file:
            file.write(f"{json.dumps(removals)}\n".encode())
    return result
