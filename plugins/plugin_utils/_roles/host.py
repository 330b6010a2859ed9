# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The first step of every role and playbook: the host's variables, checked whole before anything is written."""

from __future__ import annotations

from typing import TypedDict

from ...module_utils._errors import invalid, quoted
from ...module_utils._operations.fleet.host import END, Entry, FleetHost
from .cleanup import plan_cleanup
from .description import entries_from, names_of, selected
from .play import Play
from .selection import check_hosts, check_overrides, check_selection, check_sources, described_volumes
from .variables import PREFIX, VARIABLES, Json, read_variables, refuse_reread_answers, refuse_unknown, tidied

FIRST_STEPS = {
    "provision": "provision",
    "release": "check_release",
    "move": "check_move",
    "snapshot": "check_snapshot",
    "restore": "check_restore",
    "verify": "fill_scratch",
    "plan": "compare",
    "adopt": "list_holdings",
}
"""Of each role and playbook that works on the hosts' entries."""
_NOT_HANDED_ON = ("cloud", "awx_scm_url", "volumes", "volume_defaults", "volume_overrides", "only")


class Host(TypedDict, total=False):
    """For the playbooks that call a module themselves."""

    settings: Json  # the variables, but for the cloud
    delegate: str
    cleanup: Json


def settings_of(job: str, play: Play) -> Json:
    refuse_unknown(play.variable_names)
    given = play.values(PREFIX + name for name in VARIABLES[job])
    if "awx_job_id" in play.variable_names:
        refuse_reread_answers(job, given)
    return read_variables(job, given)


def describe(job: str, play: Play) -> Host:
    settings = settings_of(job, play)
    host = Host(settings=_handed_on(settings), delegate=settings.get("delegate", "localhost"))
    if "hosts" in settings:
        check_hosts(play, settings["hosts"])
    if job in ("cleanup", "orphan_report"):
        acts = job == "cleanup" and not settings.get("cleanup_report_only")
        host["cleanup"] = plan_cleanup(settings, play.once("described", lambda: described_volumes(play)), acts=acts)
    return host


def describe_for_the_fleet(job: str, play: Play, settings: Json) -> FleetHost:
    listed, only = entries_from(settings), settings.get("only", [])
    check_overrides(play, settings, listed)
    entries = selected(listed, only)
    strangers, warnings = check_selection(job, play, settings, entries)
    own: Json = _handed_on(settings) | {"is_selection": bool(only)}
    if job == "release":
        unlisted = sorted(set(only) - names_of(entries))
        own |= {"unlisted": unlisted, "strangers": strangers, "is_alone": bool(strangers) and len(play.hosts()) == 1}
    if job == "adopt":
        own["listed"] = settings.get("volumes", [])
    if job == "restore":
        check_sources(settings)
        own |= _as_previewed(play.host, own.pop("restore_previewed", None), has_work=bool(entries))
    if job == "verify" and ("verify_command" in settings) != ("verify_host" in settings):
        raise invalid("`stowage_verify_command` and `stowage_verify_host` need each other", "set both, or neither")
    if other_host := settings.get("move_from") or settings.get("verify_host"):
        own["source_server"] = play.server_of(other_host)
    host = FleetHost(play.host, FIRST_STEPS[job], play.server_of(play.host), entries, own, warnings=warnings)
    if job == "provision" and not entries:
        host.found["devices"] = {}
    if job == "snapshot":
        host.found["copies"] = []
    if remark := _why_it_has_no_work(job, host.name, settings.get("move_from"), entries):
        host.step, host.remarks = END, [remark]
    return host


def _as_previewed(host: str, previewed: Json | None, *, has_work: bool) -> Json:
    """A set that was taken while an approval was awaited must not take the place of the approved one."""
    if previewed is None or not has_work:
        return {}
    if host not in previewed:
        raise invalid(f"`stowage_restore_previewed` lacks {quoted(host)}", "preview the restore again")
    return {"restore_at": tidied(VARIABLES["restore"]["restore_at"], previewed[host], "stowage_restore_previewed")}


def _why_it_has_no_work(job: str, host: str, source: str | None, entries: list[Entry]) -> str | None:
    if host == source:
        return "is the source"
    return "lists no volume of this run" if not entries and job not in ("release", "plan", "adopt") else None


def _handed_on(settings: Json) -> Json:
    """These get shown, or written to a file, so they have no secret."""
    return {name: value for name, value in settings.items() if name not in _NOT_HANDED_ON}
