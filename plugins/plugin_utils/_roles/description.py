# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""A host's entries, checked against the modules' own specs and split between those modules."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from typing import Any

from ...module_utils._errors import Failure, invalid, quoted
from ...module_utils._guest.wish import MOUNT, is_wanted_in_guest
from ...module_utils._guest.wish import wish_from as mount_wish_from
from ...module_utils._operations.attachment.module import ATTACHMENT, DEVICE
from ...module_utils._operations.copies.wish import BACKUP_OPTIONS, SNAPSHOT_OPTIONS
from ...module_utils._operations.fleet.host import Entry
from ...module_utils._operations.volume.wish import ENTRY, wish_from
from ...module_utils._option_types import FLAG, SELECTOR, SETTING, Option, is_id, option
from ...module_utils._options import Spec, Validator, merged, refuse_repeats, suboptions
from ...module_utils._text import refuse_unstorable
from .variables import Json, tidied


def _without(spec: Spec, *names: str) -> Spec:
    return {name: each for name, each in spec.items() if name not in names}


def _schedule_spec(options: Spec) -> Option:
    own = {"taken_by": SETTING, "source": SELECTOR}
    return suboptions(_without(options, "state", "name", "volume", "force", "snapshot") | own)


SCHEDULES = {"snapshot": _schedule_spec(SNAPSHOT_OPTIONS), "backup": _schedule_spec(BACKUP_OPTIONS)}
_VOLUME = _without(ENTRY["options"], "state")
_ATTACHMENT = ATTACHMENT | {"device": DEVICE}
KEYS: Spec = {
    **_VOLUME,
    **_ATTACHMENT,
    **MOUNT,
    **dict.fromkeys(("mount_shared", "find_disk", "freeze"), FLAG),
    **{kind: _VOLUME[kind] | option("raw", blank="error") for kind in SCHEDULES},  # a source, a schedule or false
}
_DEFAULTS = suboptions(_without(KEYS, "name", "id"))
_OVERRIDE = suboptions(_without(KEYS, "name"))


def entries_from(settings: Json) -> list[Entry]:
    defaults = tidied(_DEFAULTS, settings.get("volume_defaults", {}), "stowage_volume_defaults")
    overrides = overrides_from(settings)
    entries = []
    for place, listed in enumerate(settings.get("volumes", ()), 1):
        own = listed if isinstance(listed, dict) else {"name": listed}
        try:
            tidy = Validator().tidy(suboptions(KEYS), own)
            over = [overrides[key] for key in dict.fromkeys((tidy.get("id"), tidy.get("name"))) if key in overrides]
            entries.append(_entry(defaults, tidy, *over))
        except Failure as failure:
            name = own.get("name") or own.get("id")
            label = f"the entry {quoted(name[:60])}" if isinstance(name, str) else f"entry {place}"
            raise invalid(f"in {label} of `stowage_volumes`, {failure.cause}", failure.cure) from None
    refuse_repeats(f"volume {quoted(name)}" for entry in entries for name in names_of([entry]))
    paths = (mount_wish_from(entry["mount"]).path for entry in entries if entry["mount"])
    refuse_repeats(f"the mount {quoted(path)}" for path in paths if path.startswith("/"))
    return entries


def overrides_from(settings: Json) -> dict[str, Json]:
    """By the name or id of the entry that each goes over."""
    overrides = {}
    for key, values in settings.get("volume_overrides", {}).items():
        name = key.strip().lower() if is_id(key.strip()) else key.strip()
        overrides[name] = tidied(_OVERRIDE, values, f"stowage_volume_overrides.{name[:60]}") or {}
    return overrides


def selected(entries: Iterable[Entry], only: Iterable[str]) -> list[Entry]:
    chosen = set(only)
    return [entry for entry in entries if not chosen or chosen & names_of([entry])]


def names_of(entries: Iterable[Entry]) -> set[str]:
    """An entry that has both a name and an id answers to either."""
    return {name for entry in entries for name in (entry["name"], entry["reference"])}


def _entry(defaults: Json, *layers: Json) -> Entry:
    """`layers` are the entry as it is listed, and its overrides."""
    own = reduce(merged, layers)
    if own.keys().isdisjoint({"name", "id"}):
        raise invalid("`name` or `id` is missing", "give each entry one")
    given = merged(defaults, own)
    texts = [kind for kind in SCHEDULES if isinstance(given.get(kind), str)]
    schedules = {}
    for kind in SCHEDULES:
        schedule = _schedule(kind, *(layer.get(kind) for layer in (defaults, *layers)))
        given[kind] = schedule.pop("source", None)
        if schedule:
            schedules[kind] = schedule
    volume = Validator().tidy(ENTRY, _part(given, _VOLUME))
    reference = wish_from(dict.fromkeys(_VOLUME) | volume).name
    mount = _part(given, MOUNT) if is_wanted_in_guest(given) else None
    if mount is None and (stray := own.keys() & MOUNT):
        raise invalid(f"`{min(stray)}` needs a `mount`", "add one, or leave the key out to keep the volume raw")
    if given.get("is_protected") and given.get("delete_on_termination"):
        cause = "`is_protected` and `delete_on_termination` exclude each other, as Nova ignores protection"
        raise invalid(cause, "keep one of them")
    needs_login = mount is not None or given.get("find_disk", False)
    in_guest = mount_wish_from(mount or {})
    return Entry(
        name=volume.get("name", reference),
        reference=reference,
        volume=volume,
        attachment=_part(given, _ATTACHMENT),
        mount=mount,
        mount_shared=given.get("mount_shared", False),
        needs_login=needs_login,
        allows_login=needs_login or given.get("find_disk", True),
        freeze=given.get("freeze", needs_login and not (in_guest.is_root or in_guest.is_swap)),
        schedules=schedules,
        text_sources=[kind for kind in texts if kind not in schedules],
    )


def _part(given: Json, spec: Spec) -> Json:
    return {key: value for key, value in given.items() if key in spec}


def _schedule(kind: str, *layers: Any) -> Json:
    """Text names the volume's source, a mapping is a schedule, and false drops the defaults."""
    schedule: Json = {}
    for layer in layers:
        if isinstance(layer, dict):
            schedule |= tidied(SCHEDULES[kind], layer, kind)
        elif layer is False:
            schedule = {}
        elif layer is True:
            raise invalid(f"`{kind}` can't be true", "give a schedule, such as {series: nightly, keep: 7}")
        elif layer is not None:
            schedule["source"] = tidied(SELECTOR, layer, kind)
    if schedule.keys() - {"source"} and "series" not in schedule:
        raise invalid(f"`{kind}.series` is missing", "name the series, such as nightly")
    if kind == "backup":  # the module would refuse it only after the snapshot is taken
        refuse_unstorable(schedule)
    return schedule
