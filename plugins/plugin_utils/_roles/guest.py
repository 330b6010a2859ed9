# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""A host's guest, as the steps of a role see it."""

from __future__ import annotations

from typing import Protocol

from ...module_utils._operations.fleet.host import FleetHost
from .variables import Json


class Unreachable(Exception):
    """Ansible can't log in."""


class Guest(Protocol):
    def __call__(self, module: str, *, is_rehearsal: bool = False, **arguments: object) -> Json:
        """Runs a module there, in check mode for a rehearsal. A result that failed has `failures`."""


def take_in(host: FleetHost, result: Json) -> bool:
    """Notes what a module did and how it failed, and returns whether it succeeded."""
    if result.get("changed"):
        host.actions += result.get("actions") or ["changed /etc/fstab"]
    host.diffs += result.get("diff", ())
    host.failures += result.get("failures", ())
    return "failures" not in result
