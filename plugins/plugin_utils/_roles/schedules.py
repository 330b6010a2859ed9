# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""An entry's keys `snapshot` and `backup`, which hold its schedules and may name its source."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ...module_utils._errors import invalid, listed, quoted
from ...module_utils._operations.copies.wish import BACKUP_OPTIONS, SNAPSHOT_OPTIONS
from ...module_utils._option_types import SELECTOR, SETTING, Option
from ...module_utils._options import Spec, refuse_repeats, suboptions, without_options
from ...module_utils._text import refuse_unstorable
from .variables import Json, tidied


def _schedule_spec(options: Spec) -> Option:
    own = {"taken_by": SETTING, "source": SELECTOR}
    return suboptions(without_options(options, "state", "name", "volume", "force", "snapshot") | own)


SCHEDULES = {"snapshot": _schedule_spec(SNAPSHOT_OPTIONS), "backup": _schedule_spec(BACKUP_OPTIONS)}


def source_and_schedules(kind: str, layers: Iterable[Any]) -> tuple[str | None, list[Json]]:
    """Each layer goes over the last. Text is a source, a mapping merges, a list replaces, and false drops all."""
    source: str | None = None
    schedules: list[Json] = []
    for layer in layers:
        if layer is True:
            raise invalid(f"`{kind}` can't be true", "give a schedule, such as {series: nightly, keep: 7}")
        if layer is False:
            source, schedules = None, []
        elif isinstance(layer, list):
            schedules = [_tidy(kind, each, f"{kind}[{place}]") for place, each in enumerate(layer)]
        elif isinstance(layer, dict):
            schedules = _merged(kind, schedules, _tidy(kind, layer, kind))
        elif layer is not None:
            source = tidied(SELECTOR, layer, kind)
        for schedule in schedules:
            source = schedule.pop("source", source)
        schedules = [schedule for schedule in schedules if schedule]
    if any("series" not in schedule for schedule in schedules):
        raise invalid(f"`{kind}.series` is missing", "name the series, such as nightly")
    refuse_repeats(f"the {kind} series {quoted(schedule['series'])}" for schedule in schedules)
    if kind == "backup":  # the module would refuse it only after the snapshot is taken
        refuse_unstorable(schedules)
    return source, schedules


def _tidy(kind: str, schedule: Any, label: str) -> Json:
    if not isinstance(schedule, dict):
        raise invalid(f"`{label}` is no schedule", "give a mapping, such as {series: nightly, keep: 7}")
    return dict(tidied(SCHEDULES[kind], schedule, label))


def _merged(kind: str, schedules: list[Json], own: Json) -> list[Json]:
    """Over several schedules, a mapping changes the one whose series it names."""
    if len(schedules) < 2:
        return [(schedules[0] if schedules else {}) | own]
    names = [schedule.get("series") for schedule in schedules]
    if own.keys() - {"source"} and own.get("series") not in names:
        cause = f"`{kind}` goes over several schedules, and its `series` is none of theirs"
        raise invalid(cause, f"choose from {listed(filter(None, names))}, or give a whole list")
    return [each | own if own.get("series") in (None, each.get("series")) else each for each in schedules]
