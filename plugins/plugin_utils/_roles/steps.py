# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The steps that the action `role_plan` offers."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from .description import describe_host
from .move import plan_move
from .provision import plan_provision
from .release import plan_release
from .snapshot import plan_snapshot

_STEPS: dict[str, Callable[..., Mapping[str, Any]]] = {
    "describe": describe_host,
    "provision": plan_provision,
    "release": plan_release,
    "move": plan_move,
    "snapshot": plan_snapshot,
}


def work_out(step: str, **given: Any) -> Mapping[str, Any]:
    # Before ansible-core 2.19, a template turns null into empty text.
    return _STEPS[step](**{name: None if value == "" else value for name, value in given.items()})
