# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""A host's entries, checked against the modules' own specs and split between those modules."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce

from ...module_utils._errors import Failure, invalid, quoted
from ...module_utils._guest.wish import MOUNT, is_wanted_in_guest
from ...module_utils._guest.wish import wish_from as mount_wish_from
from ...module_utils._operations.attachment.module import ATTACHMENT, DEVICE
from ...module_utils._operations.fleet.host import Entry
from ...module_utils._operations.volume.wish import ENTRY, wish_from
from ...module_utils._option_types import FLAG, is_id, option
from ...module_utils._options import Spec, Validator, merged, refuse_repeats, suboptions, without_options
from .schedules import SCHEDULES, source_and_schedules
from .variables import Json, tidied

_VOLUME = without_options(ENTRY["options"], "state")
_ATTACHMENT = ATTACHMENT | {"device": DEVICE}
KEYS: Spec = {
    **_VOLUME,
    **_ATTACHMENT,
    **MOUNT,
    **dict.fromkeys(("mount_shared", "find_disk", "freeze"), FLAG),
    **{kind: _VOLUME[kind] | option("raw", blank="error") for kind in SCHEDULES},  # a source, schedules or false
}
_DEFAULTS = suboptions(without_options(KEYS, "name", "id"))
_OVERRIDE = suboptions(without_options(KEYS, "name"))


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
        given[kind], found = source_and_schedules(kind, [layer.get(kind) for layer in (defaults, *layers)])
        if found:
            schedules[kind] = found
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
