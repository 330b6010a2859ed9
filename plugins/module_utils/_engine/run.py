# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""What an operation is given to work with."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from .._clock import now
from .._cloud.cloud import Cloud


@dataclass
class Run:
    """One task, or one item of a loop."""

    options: Mapping[str, Any]
    cloud: Cloud
    is_check: bool = False
    wants_diff: bool = False
    show_progress: Callable[[str], None] | None = None
    warnings: list[str] = field(default_factory=list)
    began: float = field(default_factory=now)
    items_under_way: int = 0

    @property
    def timeout(self) -> float:
        return float(self.options["timeout"])

    @property
    def waits(self) -> bool:
        return bool(self.options["wait"])

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)
