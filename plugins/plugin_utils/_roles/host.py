# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The first step of every role and playbook: the host's variables, checked whole before anything is written."""

from __future__ import annotations

from typing import TypedDict

from .cleanup import plan_cleanup
from .description import Entry, entries_from, names_of, selected
from .play import Play
from .selection import check_hosts, check_selection
from .variables import PREFIX, VARIABLES, Json, read_variables, refuse_unknown

_NOT_HANDED_ON = ("cloud", "awx_scm_url", "volumes", "volume_defaults")


class Host(TypedDict, total=False):
    name: str
    settings: Json  # the variables, but for the cloud and the entries
    delegate: str
    server: str
    source_server: str  # of a move
    entries: list[Entry]  # those that `only` selects
    references: list[str]  # the ids and names to look up
    strangers: list[str]  # for a release, the names in `only` that no host of the play lists
    is_alone: bool
    cleanup: Json
    warnings: list[str]


def describe(job: str, play: Play) -> Host:
    refuse_unknown(play.variable_names)
    settings = read_variables(job, play.values(PREFIX + name for name in VARIABLES[job]))
    # A registered result can be shown, so the tasks take the cloud from its variable.
    shown = {name: value for name, value in settings.items() if name not in _NOT_HANDED_ON}
    host = Host(name=play.host, settings=shown, delegate=settings.get("delegate", "localhost"))
    if "hosts" in settings:
        check_hosts(play, settings["hosts"])
    if job in ("cleanup", "orphan_report"):
        host["cleanup"] = plan_cleanup(settings, acts=job == "cleanup" and not settings.get("cleanup_report_only"))
    if "volumes" in VARIABLES[job]:
        entries = host["entries"] = selected(entries_from(settings), settings.get("only", ()))
        host["server"] = play.server_of(play.host)
        host["strangers"], host["warnings"] = check_selection(job, play, settings, entries)
        host["references"] = [entry["reference"] for entry in entries]
    if job == "release":
        host["references"] += sorted(set(settings["only"]) - names_of(entries))
        host["is_alone"] = len(play.hosts()) == 1
    if source := settings.get("move_from"):
        host["source_server"] = play.server_of(source)
    return host
