# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""A module's behaviour, as a function from options to a result. It runs alike as a module and in the controller."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from .._cloud.options import CONNECTION, PACE
from .._cloud.wire import Json
from .._engine.context import TaskContext
from .._option_types import Option


@dataclass(frozen=True)
class Operation:
    """A cloud module without Ansible: its options, and the function that does its work."""

    goal: str
    """Completes "Can't ...", for a failure that isn't one item's."""
    own_spec: Option
    perform: Callable[[TaskContext], Awaitable[Json]]

    @property
    def spec(self) -> Option:
        return self.own_spec | {"options": CONNECTION | PACE | self.own_spec["options"]}
