# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""A selection that matches nothing anywhere is a mistake. A slice of an AWX job sees too few hosts to tell."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from ...module_utils._errors import Code, Failure, listed, quoted
from ...module_utils._operations.fleet.host import Entry, all_schedules
from ...module_utils._options import nearest
from .description import entries_from, names_of, overrides_from, selected
from .play import Play
from .variables import Json, read_variables

_DESCRIPTION = ("stowage_volumes", "stowage_volume_defaults", "stowage_volume_overrides")


def check_hosts(play: Play, pattern: str) -> None:
    if play.is_slice:
        return
    for part in play.unmatched(pattern):
        cause = f"`stowage_hosts` has {quoted(part[:60])}, which matches no host or group"
        raise Failure(Code.NOT_FOUND, cause, nearest(part, [*play.groups, *play.groups["all"]]))
    if not play.hosts(pattern):
        raise Failure(Code.NOT_FOUND, "`stowage_hosts` matches no host", "check the pattern and the inventory")


def description_of(play: Play, host: str) -> Json:
    return read_variables("provision", play.on(host).values(_DESCRIPTION))


def check_overrides(play: Play, settings: Json, entries: Sequence[Entry]) -> None:
    """A group may override an entry that only some of its hosts list, but one of them must."""
    unused = overrides_from(settings).keys() - names_of(entries)
    if not unused or play.is_slice:
        return
    for name in sorted(unused - set(play.once("overrides", lambda: {"used": _used_overrides(play)})["used"])):
        cause = f"`stowage_volume_overrides` has {quoted(name[:60])}, which isn't in `stowage_volumes`"
        raise Failure(Code.NOT_FOUND, cause, nearest(name, names_of(entries)))


def _used_overrides(play: Play) -> list[str]:
    used: set[str] = set()
    for host in play.groups["all"]:
        with suppress(Failure):
            description = description_of(play, host)
            used |= overrides_from(description).keys() & names_of(entries_from(description))
    return list(used)


def described_volumes(play: Play) -> Json:
    """The `names` and ids in every host's list, and the hosts whose lists are `unread`."""
    names: set[str] = set()
    unread = []
    for host in dict.fromkeys([play.host, *play.groups["all"]]):
        try:
            description = read_variables(
                "provision", (play if host == play.host else play.on(host)).values(_DESCRIPTION)
            )
            names |= names_of(entries_from(description))
        except Failure:
            unread.append(host)
    return {"names": sorted(names), "unread": unread}


def check_sources(settings: Json) -> None:
    """With a mistyped key, the entry would be restored from its own copies."""
    for name in sorted(settings.get("restore_sources", {}).keys() - set(settings["only"])):
        cause = f"`stowage_restore_sources` has {quoted(name[:60])}, which isn't in `stowage_only`"
        raise Failure(Code.NOT_FOUND, cause, nearest(name, settings["only"]))


def check_selection(job: str, play: Play, settings: Json, entries: Sequence[Entry]) -> tuple[list[str], list[str]]:
    """The names in `only` that no host lists, which only a release accepts; and any warnings."""
    if play.is_slice:
        return [], []
    takers = {each.get("taken_by", play.host) for entry in entries for each in all_schedules(entry)}
    if job in ("snapshot", "verify") and (unknown := takers - {play.host, *play.groups["all"]}):
        cause = f"`taken_by` is {quoted(min(unknown))}, which is no host of the inventory"
        raise Failure(Code.NOT_FOUND, cause, nearest(min(unknown), play.groups["all"]))
    only, series = settings.get("only", []), settings.get("snapshot_series")
    source = settings.get("move_from")
    if play.host != source and _is_matched(only, series, *_offers(entries, only)):
        return [], []
    found = play.once([only, series, source], lambda: _search(play, only, series, source))
    if _is_matched(only, series, set(found["names"]), set(found["series"])):
        return [], []
    if found["unread"]:
        return [], [f"The selection may be mistyped, but the entries of {listed(found['unread'])} can't be read."]
    strangers = sorted(set(only) - set(found["names"]))
    if job == "release":
        return strangers, []
    if strangers:
        hosts = "no host of the play" + (" but the source" if source else "")
        cause = f"`stowage_only` has {quoted(strangers[0])}, which {hosts} lists in `stowage_volumes`"
        raise Failure(Code.NOT_FOUND, cause, nearest(strangers[0], found["names"]))
    cause = f"`stowage_snapshot_series` is {quoted(series or '')}, and no entry of this run has that series"
    raise Failure(Code.NOT_FOUND, cause, nearest(series or "", found["series"]))


def _offers(entries: Sequence[Entry], only: list[str]) -> tuple[set[str], set[str]]:
    """The names of the entries, and the series of those that `only` selects."""
    series = {each["series"] for entry in selected(entries, only) for each in all_schedules(entry)}
    return names_of(entries), series


def _is_matched(only: list[str], series: str | None, names: set[str], all_series: set[str]) -> bool:
    return names.issuperset(only) and series in (None, *all_series)


def _search(play: Play, only: list[str], series: str | None, source: str | None) -> Json:
    names: set[str] = set()
    all_series: set[str] = set()
    unread = []
    for host in (host for host in play.hosts() if host != source):
        try:
            entries = entries_from(description_of(play, host))
        except Failure:  # they may need facts that the host doesn't have yet
            unread.append(host)
            continue
        its_names, its_series = _offers(entries, only)
        names |= its_names
        all_series |= its_series
        if _is_matched(only, series, names, all_series):
            break
    return {"names": list(names), "series": list(all_series), "unread": unread}
