# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Options as people type them: the ones that all modules share, tidying, lists of entries, and secrets."""

from __future__ import annotations

import json
import re
import unicodedata
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping
from datetime import timedelta
from typing import Any

from ._errors import Failure, invalid, quoted
from ._metadata import CINDERS_OWN, PREFIX

Spec = dict[str, dict[str, Any]]
Options = Mapping[str, Any]

LONGEST_TEXT = 255
LONGEST_LIST = 10_000
_MOST_CONCURRENCY = 200
_VERBATIM = ("userdata",)

STATE: Spec = {"state": {"type": "str", "choices": ["present", "absent"]}}
COMMON: Spec = {
    "cloud": {"type": "raw"},
    "auth": {"type": "dict", "no_log": True},
    "auth_type": {"type": "str"},
    "region_name": {"type": "str"},
    "validate_certs": {"type": "bool", "aliases": ["verify"]},
    "ca_cert": {"type": "str", "aliases": ["cacert"]},
    "client_cert": {"type": "str", "aliases": ["cert"]},
    "client_key": {"type": "str", "aliases": ["key"], "no_log": True},
    "api_timeout": {"type": "int"},
    "interface": {"type": "str", "choices": ["public", "internal", "admin"], "aliases": ["endpoint_type"]},
    "wait": {"type": "bool", "default": True},
    "timeout": {"type": "int"},
    "concurrency": {"type": "int", "default": 20},
    "sdk_log_path": {"type": "str"},
    "sdk_log_level": {"type": "str", "choices": ["INFO", "DEBUG"], "default": "INFO"},
}

# Masking is by substring, so hiding a user named "admin" would garble a volume named "admin-data".
_PUBLIC_AUTH_KEY = re.compile(r"(auth_url|username|.*_name|.*domain.*|(user|project|tenant|trust)_id|system_scope)")
_SECRET_KEY = re.compile(r".*(password|secret|token|passcode).*|key|client_key")
_SECONDS_IN = {"s": 1, "min": 60, "h": 3600, "d": 86400, "w": 604800}


def with_list(item: Spec, list_option: str, **defaults: Any) -> Spec:
    """The per-item options, at the top level with their defaults and again as the entries of a list."""
    top = {name: spec | ({"default": defaults[name]} if name in defaults else {}) for name, spec in item.items()}
    return top | {list_option: {"type": "list", "elements": "dict", "options": item}}


def tidy(arguments: Options, spec: Spec, *, shorthand: str | None, kept_blank: Collection[str]) -> dict[str, Any]:
    """Before validation: strips text, drops blank answers, and turns text into lists and list entries.

    Options in `kept_blank` stay when blank, as the empty value of their type.
    """
    by_any_name = {alias: option for name, option in spec.items() for alias in (name, *option.get("aliases", ()))}
    tidied: dict[str, Any] = {}
    for name, value in arguments.items():
        option = by_any_name.get(name, {})
        if value is None or (isinstance(value, str) and not value.strip()):
            if name in kept_blank:
                tidied[name] = {"list": [], "dict": {}}.get(option["type"], "")
        elif option.get("type") == "list":
            tidied[name] = _tidy_list(name, value, option, shorthand, kept_blank)
        elif option.get("type") == "str" and isinstance(value, dict | list):
            raise invalid(f"`{name}` takes one value, not a list or a mapping")
        elif option.get("type") == "int" and isinstance(value, bool):
            raise invalid(f"`{name}` takes a number, not yes or no")
        else:
            tidied[name] = value.strip() if isinstance(value, str) and name not in _VERBATIM else value
    return tidied


def _tidy_list(name: str, value: Any, option: Options, shorthand: str | None, kept_blank: Collection[str]) -> list[Any]:
    if isinstance(value, str):
        value = _list_from_text(name, value.strip(), is_split_at_commas=option.get("elements") != "raw")
    values = value if isinstance(value, list) else [value]
    if len(values) > LONGEST_LIST:
        raise invalid(f"`{name}` has {len(values)} entries", f"split it into lists of at most {LONGEST_LIST}")
    values = [each.strip() if isinstance(each, str) else each for each in values]
    values = [each for each in values if each not in (None, "")]
    if "options" not in option:
        return values
    entries = [each if isinstance(each, dict) else {shorthand or "name": each} for each in values]
    return [tidy(entry, option["options"], shorthand=None, kept_blank=kept_blank) for entry in entries]


def _list_from_text(name: str, text: str, *, is_split_at_commas: bool) -> Any:
    if not re.match(r"\[\s*[\]{\"']", text):
        return re.split(r"[,\n]" if is_split_at_commas else r"\n", text)
    try:
        return json.loads(text)
    except ValueError:
        raise invalid(f"`{name}` is text that starts like a list but isn't JSON", "pass it as a list") from None


def check_common(options: Options) -> None:
    for name in ("timeout", "api_timeout", "concurrency"):
        at_least(options, name, 1)
    if options["concurrency"] > _MOST_CONCURRENCY:
        raise invalid(f"`concurrency` is {options['concurrency']}", f"give at most {_MOST_CONCURRENCY}")


def entries_of(options: Options, item: Spec, list_option: str, *single_form: str) -> list[dict[str, Any]]:
    """The items of a task, with the top-level values as defaults. The single form is a list of one."""
    defaults = {name: options[name] for name in item}
    if options[list_option] is None:
        return [defaults]
    if all(options[name] for name in single_form):
        both = " with ".join(f"`{name}`" for name in single_form)
        raise invalid(f"{both} and `{list_option}` exclude each other", "give one or the other")
    merged = []
    for entry in options[list_option]:
        given = {
            name: entry[name] for name in item if entry[name] is not None and (entry[name] != "" or not defaults[name])
        }
        if defaults.get("metadata") and "metadata" in given:
            given["metadata"] = defaults["metadata"] | given["metadata"]
        merged.append(defaults | given)
    return merged


def refuse_repeats(labels: Iterable[Hashable]) -> None:
    seen = set()
    for label in labels:
        if label in seen:
            raise invalid(f"the list has {label} twice", "keep one of the two entries")
        seen.add(label)


def at_least(options: Options, name: str, lowest: int) -> int | None:
    value: int | None = options[name]
    if value is not None and value < lowest:
        raise invalid(f"`{name}` is {value}", f"give {lowest} or more")
    return value


def short_text(options: Options, name: str) -> str | None:
    value: str | None = options[name]
    if value and len(value) > LONGEST_TEXT:
        raise invalid(f"`{name}` has {len(value)} characters", f"shorten it to {LONGEST_TEXT}")
    return value


def unstorable(value: Any) -> Failure | None:
    """The error for a character that needs four bytes. OpenStack's tables on MySQL and MariaDB hold at most three."""
    character = next((each for text in _texts(value) for each in text if ord(each) > 0xFFFF), None)
    if character is None:
        return None
    label = f"U+{ord(character):X} {unicodedata.name(character, '')}".strip()
    cause = f"the cloud's database can't store the character {character} ({label})"
    return invalid(cause, "take it out of the name, description or metadata")


def refuse_unstorable(value: Any) -> None:
    """For a write that would leave something stuck when the database refuses it."""
    if failure := unstorable(value):
        raise failure


def folded(key: str) -> str:
    """A metadata key as MySQL and MariaDB compare it: without its case, accents and trailing spaces."""
    letters = unicodedata.normalize("NFKD", key.rstrip().casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def metadata_of(given: Mapping[Any, Any] | None, reserved: Collection[str] = CINDERS_OWN) -> dict[str, str | None]:
    """Metadata spelled as the cloud will report it, so that a second run finds it equal. None removes a key."""
    metadata: dict[str, str | None] = {}
    for raw_key, value in (given or {}).items():
        key = str(raw_key).strip()
        if folded(key).startswith(PREFIX) or key in reserved:
            owner = "Cinder" if key in reserved else "this collection"
            raise invalid(f"the metadata key {quoted(key)} belongs to {owner}", "use another key")
        if not re.fullmatch(r"[A-Za-z0-9_:. /-]{1,255}", key):
            cure = "use 1 to 255 ASCII letters, digits, spaces and _ : . / -"
            raise invalid(f"the metadata key {quoted(key[:LONGEST_TEXT])} isn't one that the cloud takes", cure)
        if isinstance(value, dict | list) or len(str(value)) > LONGEST_TEXT:
            raise invalid(f"the metadata value of {quoted(key)} isn't text of at most {LONGEST_TEXT} characters")
        metadata[key] = None if value is None else str(value)
    return metadata


def metadata_filter(given: Mapping[str, object]) -> dict[str, str | None]:
    """Metadata to search for, spelled as the cloud reports it. Any key may be asked about."""
    return {key.strip(): None if value is None else str(value) for key, value in given.items()}


def duration_of(options: Options, name: str) -> timedelta | None:
    """`7` has no unit and `1m` could be a minute or a month, so both are refused."""
    if options[name] is None:
        return None
    text = str(options[name])
    words = {"sec": "s", "second": "s", "minute": "min", "hour": "h", "hr": "h", "day": "d", "week": "w"}
    parts = re.findall(r"(\d{1,6}(?:\.\d+)?)\s*([a-z]+)\s*", text.lower())
    units = [words.get(unit.removesuffix("s"), "min" if unit == "mins" else unit) for _count, unit in parts]
    if text == "0":
        return timedelta()
    if not re.fullmatch(r"(\d{1,6}(\.\d+)?\s*[a-z]+\s*){1,5}", text.lower()) or not _SECONDS_IN.keys() >= set(units):
        cure = "give a number with one of the units s, min, h, d and w, such as 7d"
        raise invalid(f"`{name}` is {quoted(text[:LONGEST_TEXT])}, which isn't a clear duration", cure)
    seconds = sum(float(count) * _SECONDS_IN[unit] for (count, _word), unit in zip(parts, units, strict=True))
    if seconds > 100 * 366 * _SECONDS_IN["d"]:
        raise invalid(f"`{name}` is {quoted(text)}", "give at most 100 years")
    return timedelta(seconds=seconds)


def secrets_in(options: Options) -> set[str]:
    """What to mask in results and logs, also when the options turn out to be invalid."""
    cloud = options.get("cloud")
    settings = cloud if isinstance(cloud, Mapping) else {}
    values = [options.get("client_key"), options.get("key")]
    values += [value for key, value in settings.items() if _SECRET_KEY.fullmatch(str(key))]
    for auth in (options.get("auth"), settings.get("auth")):
        if isinstance(auth, Mapping):
            values += [value for key, value in auth.items() if not _PUBLIC_AUTH_KEY.fullmatch(str(key))]
        else:
            values.append(auth)
    return set(_texts(values))


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, Mapping | list):
        for each in value.values() if isinstance(value, Mapping) else value:
            yield from _texts(each)
    elif value and not isinstance(value, bool):
        yield str(value)
