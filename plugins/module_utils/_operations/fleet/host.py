# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""One inventory host on its way through a role. Between the role's steps it travels as JSON."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TypedDict

from ..._cloud.wire import Json
from ..._errors import Failure, quoted
from .words import in_the_users_words

END = "end"
"""The step of a host for which nothing is left but to tell how it went."""


class Entry(TypedDict):
    """One item of `stowage_volumes`, checked and split between the modules."""

    name: str  # its id, if it has no name
    reference: str  # the id or name that finds the volume
    volume: Json
    attachment: Json
    mount: Json | None
    mount_shared: bool
    needs_login: bool
    allows_login: bool
    freeze: bool
    schedules: dict[str, list[Json]]  # by kind: snapshot, backup
    text_sources: list[str]  # the kinds that have plain text and no schedule, which may be a schedule mistyped


def all_schedules(entry: Entry) -> list[Json]:
    return [schedule for schedules in entry["schedules"].values() for schedule in schedules]


@dataclass
class FleetHost:
    """What the inventory wants of a host, what the steps so far have found, and what the user is to be told."""

    name: str
    step: str
    """The next one."""
    server: str
    entries: list[Entry]
    settings: Json = field(default_factory=dict)
    found: Json = field(default_factory=dict)
    """For later steps. It holds ids, positions and flags, since a name may get masked on its way from a module."""
    names: dict[str, str] = field(default_factory=dict)
    """The user's word for each id."""
    actions: list[str] = field(default_factory=list)
    """Each is one change, and starts with a verb in the past tense."""
    remarks: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    failures: list[Json] = field(default_factory=list)
    diffs: list[Json] = field(default_factory=list)
    rows: list[Json] = field(default_factory=list)
    """Of `plan`'s table, of the file that `adopt` writes, or of the copies that a role took, pruned or could use."""

    def fail(self, goal: str, failure: Failure, request_id: str | None = None, **details: object) -> None:
        goal, failure = in_the_users_words(goal, failure, self.names)
        entry = failure.entry(goal, request_id) | details
        if entry not in self.failures:
            self.failures.append(entry)

    def go_on_to(self, step: str) -> None:
        self.step = END if self.failures else step

    def label(self, volume_id: str) -> str:
        return quoted(self.names[volume_id])
