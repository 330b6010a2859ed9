# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""A host's variables, checked and split between the modules that the roles call."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, TypedDict

from ...module_utils._errors import Failure
from ...module_utils._guest.errors import GuestError
from ...module_utils._guest.options import MOUNT_KEYS, check_keys, flag, invalid, is_unset, mount_wish, text
from ...module_utils._operations.volume.wish import ENTRY
from ...module_utils._option_types import SETTING, many
from ...module_utils._options import Validator, suboptions

Json = dict[str, Any]
ITEM = ENTRY["options"]

_ALIASES = {alias: name for name, option in ITEM.items() for alias in option.get("aliases", ())}
_VOLUME_KEYS = ITEM.keys() - {"state"}
_ATTACHMENT_KEYS = {"tag", "device", "delete_on_termination"}
_KEYS = _VOLUME_KEYS | _ATTACHMENT_KEYS | MOUNT_KEYS | {"mount_shared", "find_disk", "freeze"}
_SCHEDULE_KEYS = {"series", "keep", "keep_within", "description", "metadata", "taken_by", "source"}
_COPY_KEYS = {"snapshot": _SCHEDULE_KEYS, "backup": _SCHEDULE_KEYS | {"is_incremental", "full_every"}}


class Entry(TypedDict):
    name: str
    volume: Json
    attachment: Json
    mount: Json | None
    mount_shared: bool
    needs_login: bool
    allows_login: bool
    freeze: bool
    schedules: dict[str, Json]  # by kind: snapshot, backup


class Host(TypedDict):
    name: str
    server: str
    only: list[str]
    entries: list[Entry]  # those that `only` selects


def describe_host(variables: Mapping[str, Any], needs_only: bool = False) -> Host:
    """`variables` has the host's `name`, and its `server`, `openstack`, `volumes`, `defaults` and `only`."""
    listed = variables.get("volumes")
    listed = [] if is_unset(listed) else listed
    if not isinstance(listed, list):
        raise invalid("stowage_volumes must be a list, with a mapping such as {name: data, size: 10} for each volume.")
    defaults = _given(variables.get("defaults"), "stowage_volume_defaults")
    entries = [_entry(each, defaults) for each in listed if not is_unset(each)]
    _refuse_repeats((entry["name"] for entry in entries), "name")
    _refuse_repeats((mount_wish(entry["mount"]).path for entry in entries if entry["mount"]), "mount")
    only = _names(variables.get("only"))
    if needs_only and not only:
        raise invalid("This role acts only on the volumes that stowage_only names; set it.")
    chosen = set(only)
    return Host(
        name=variables["name"],
        server=server_of(variables),
        only=only,
        entries=[entry for entry in entries if entry["name"] in chosen or not only],
    )


def server_of(variables: Mapping[str, Any]) -> str:
    from_plugin = variables.get("openstack")
    plugin_id = from_plugin.get("id") if isinstance(from_plugin, Mapping) else None
    return text(variables.get("server"), "stowage_server") or str(plugin_id or variables["name"])


def _names(value: object) -> list[str]:
    spec = suboptions({"stowage_only": many(SETTING)})
    try:
        names = Validator().tidy(spec, {"stowage_only": value}).get("stowage_only", [])
    except Failure as failure:
        raise invalid(f"{failure.cause}; {failure.cure}.") from None
    return list(dict.fromkeys(name for each in names if (name := text(each, "stowage_only"))))


def _refuse_repeats(values: Iterable[str], key: str) -> None:
    if repeated := [value for value, count in Counter(values).items() if count > 1]:
        raise invalid(f"stowage_volumes has the {key} {repeated[0]} twice; give each entry its own.")


def _given(value: object, where: str) -> Json:
    """The options that are set, by their main names."""
    if is_unset(value):
        return {}
    if not isinstance(value, Mapping):
        raise invalid(f"{where} must be a mapping, not {value!r}.")
    given: Json = {_ALIASES.get(key, str(key)): each for key, each in value.items()}
    check_keys(given, _KEYS, where)
    return {key: each for key, each in given.items() if not is_unset(each)}


def _entry(listed: object, defaults: Json) -> Entry:
    own = _given({"name": listed} if isinstance(listed, str) else listed, "An entry of stowage_volumes")
    name = text(own.get("name"), "The name in an entry of stowage_volumes")
    if name is None:
        raise invalid("An entry of stowage_volumes has no name; give each one.")
    try:
        return _split(name, own, defaults)
    except GuestError as error:
        raise invalid(f"In the entry {name} of stowage_volumes, {error}") from None


def _split(name: str, own: Json, defaults: Json) -> Entry:
    merged = defaults | own | {"name": name}
    if all(isinstance(layer.get("metadata"), Mapping) for layer in (defaults, own)):
        merged["metadata"] = {**defaults["metadata"], **own["metadata"]}
    schedules = {}
    for kind in _COPY_KEYS:
        schedule = _schedule(kind, defaults.get(kind), own.get(kind))
        merged[kind] = schedule.pop("source", None)
        if schedule:
            schedules[kind] = schedule

    mount = None
    if "mount" in merged:
        mount = {key: value for key, value in merged.items() if key in MOUNT_KEYS}
        mount_wish(mount)
    elif stray := sorted(own.keys() & MOUNT_KEYS):
        raise invalid(f"{stray[0]} needs a mount; add one, or leave {stray[0]} out to keep the volume raw.")
    if all(flag(merged.get(key), key) for key in ("is_protected", "delete_on_termination")):
        raise invalid(
            "is_protected and delete_on_termination exclude each other, as Nova ignores protection; keep one."
        )
    needs_login = mount is not None or flag(merged.get("find_disk"), "find_disk")
    return Entry(
        name=name,
        volume={key: value for key, value in merged.items() if key in _VOLUME_KEYS and value is not None},
        attachment={key: value for key, value in merged.items() if key in _ATTACHMENT_KEYS},
        mount=mount,
        mount_shared=flag(merged.get("mount_shared"), "mount_shared"),
        needs_login=needs_login,
        allows_login=needs_login or flag(merged.get("find_disk"), "find_disk", default=True),
        freeze=flag(merged.get("freeze"), "freeze", default=needs_login),
        schedules=schedules,
    )


def _schedule(kind: str, *layers: object) -> Json:
    """Text names the volume's source, a mapping is a schedule, and false drops the defaults."""
    schedule: Json = {}
    for layer in layers:
        if isinstance(layer, Mapping):
            check_keys(layer, _COPY_KEYS[kind], kind)
            schedule |= {key: value for key, value in layer.items() if not is_unset(value)}
        elif layer is False:
            schedule = {}
        elif layer is not None:
            schedule["source"] = text(layer, kind)
    if schedule.keys() - {"source"}:
        schedule["series"] = text(schedule.get("series"), "series")
        if schedule["series"] is None:
            raise invalid(f"{kind} needs a series, such as nightly.")
    return schedule
