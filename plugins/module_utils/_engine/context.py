# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""What an operation is given to work with."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from .._clock import now
from .._cloud.cloud import Cloud

_USUAL_TIMEOUT = 600
TIME_TO_MOVE_DATA = 24 * 3600


@dataclass
class TaskContext:
    """The options, the cloud and the modes of one task, or of one item of a loop. All of its jobs share it."""

    options: Mapping[str, Any]
    cloud: Cloud
    is_check: bool = False
    wants_diff: bool = False
    show_progress: Callable[[str], None] | None = None
    warnings: list[str] = field(default_factory=list)
    began: float = field(default_factory=now)
    jobs_under_way: int = 0
    follows_other_tasks: bool = True
    connect: Callable[[Mapping[str, Any]], Cloud] | None = None
    """Opens a second login, from connection options. It lasts as long as the task."""

    @property
    def assumes(self) -> bool:
        """Whether what is missing counts as made by an earlier task, which check mode has kept from making it."""
        return self.is_check and self.follows_other_tasks

    def timeout(self, *, moves_data: bool = False) -> float:
        return float(self.options["timeout"] or (TIME_TO_MOVE_DATA if moves_data else _USUAL_TIMEOUT))

    @property
    def waits(self) -> bool:
        return bool(self.options["wait"])

    def having(self, **options: Any) -> TaskContext:
        """The same run with other options, for work that is part of a larger job."""
        return replace(self, options={**self.options, **options})

    def previewing(self) -> TaskContext:
        """For finding out, before the first write, whether later work would be refused."""
        return replace(self, is_check=True, follows_other_tasks=self.assumes)

    def after(self, removed: Iterable[str]) -> TaskContext:
        """For the work that follows detaches or deletions, which check mode has only predicted."""
        return replace(self, cloud=self.cloud.without(removed)) if self.is_check else self

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)
