# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The kinds of option that modules and roles share. Each parser returns a clean value, or raises the cure."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Collection
from datetime import timedelta
from fractions import Fraction
from functools import partial
from typing import Any

from ansible.module_utils.common.validation import check_type_bool, check_type_dict

from ._errors import quoted
from ._metadata import CINDERS_OWN, PREFIX
from ._text import LONGEST_TEXT, folded

Option = dict[str, Any]

_LARGEST_NUMBER = 2**31 - 1
_LONGEST_MAPPING = 100_000
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_SIZE = re.compile(r"\+?([0-9]{1,12}(?:\.[0-9]{0,12})?)\s*(?:([mgtp])i?b?)?")
_NUMBER = re.compile(r"\+?([0-9]{1,12})(\.0*)?")
_GIB_IN = {"m": Fraction(1, 1024), "g": Fraction(1), "t": Fraction(1024), "p": Fraction(1024**2)}
_SECONDS_IN = {"s": 1, "min": 60, "h": 3600, "d": 86400, "w": 604800}
_UNIT_WORDS = {
    "sec": "s",
    "second": "s",
    "min": "min",
    "minute": "min",
    "hour": "h",
    "hr": "h",
    "day": "d",
    "week": "w",
}


def is_id(text: str) -> bool:
    return bool(_UUID.fullmatch(text))


def text(value: Any, longest: int = LONGEST_TEXT) -> str:
    if isinstance(value, (dict, list)):
        raise ValueError("give one value, not a list or a mapping")
    if isinstance(value, (bool, float)):  # YAML has changed what was typed, as in `no` or 1.10
        raise ValueError("put it in quotes")
    if len(clean := str(value).strip()) > longest:
        raise ValueError(f"shorten it to {longest} characters")
    return clean


def flag(value: Any) -> bool:
    try:
        return bool(check_type_bool(value))
    except TypeError:
        raise ValueError("give yes or no") from None


def number(value: Any, least: int = 0, most: int = _LARGEST_NUMBER) -> int:
    digits = _NUMBER.fullmatch(str(value).strip())
    if digits is None or not least <= int(digits[1]) <= most:
        raise ValueError(f"give a whole number from {least} to {most}")
    return int(digits[1])


def size(value: Any, least: int = 1) -> int:
    """In GiB. Every unit is binary, as in OpenStack."""
    parts = _SIZE.fullmatch(str(value).strip().lower())
    gibibytes = Fraction(parts[1]) * _GIB_IN[parts[2] or "g"] if parts else Fraction(-1)
    if gibibytes.denominator != 1 or not least <= gibibytes <= _LARGEST_NUMBER:
        raise ValueError(f"give a whole number of GiB, {least} or more, such as 10, 10G or 2T")
    return int(gibibytes)


def duration(value: str) -> timedelta:
    """`7` has no unit and `1m` could be a minute or a month, so both are refused."""
    parts = re.findall(r"([0-9]{1,6}(?:\.[0-9]+)?)\s*([a-z]+)", value.lower())
    units = [_UNIT_WORDS.get(word.removesuffix("s"), word) for _count, word in parts]
    is_clear = re.fullmatch(r"0|([0-9]{1,6}(\.[0-9]+)?\s*[a-z]+\s*){1,5}", value.lower())
    if not is_clear or not _SECONDS_IN.keys() >= set(units):
        raise ValueError("give a number with one of the units s, min, h, d and w, such as 7d")
    seconds = sum(float(count) * _SECONDS_IN[unit] for (count, _word), unit in zip(parts, units))
    if seconds > 100 * 366 * _SECONDS_IN["d"]:
        raise ValueError("give at most 100 years")
    return timedelta(seconds=seconds)


def mapping(value: Any) -> dict[str, Any]:
    """Text may be JSON, or key=value pairs."""
    try:
        if isinstance(value, str) and (len(value) > _LONGEST_MAPPING or value.count("[") + value.count("{") > 50):
            raise TypeError
        parsed: dict[str, Any] = json.loads(
            json.dumps(check_type_dict(value.strip() if isinstance(value, str) else value))
        )
    except (TypeError, ValueError):
        raise ValueError("give a mapping, or short text such as key=value,key=value") from None
    return parsed


def metadata(value: Any, reserved: Collection[str] = ()) -> dict[str, str | None]:
    """Spelled as the cloud will report it, so that a second run finds it equal. None removes a key."""
    clean = metadata_filter(value, may_be_empty=True)
    for key in clean:
        if folded(key).startswith(PREFIX) or key in reserved:
            raise ValueError(f"the key {quoted(key)} belongs to {'Cinder' if key in reserved else 'this collection'}")
        if not re.fullmatch(r"[A-Za-z0-9_:. /-]+", key):
            raise ValueError(
                f"use only ASCII letters, digits, spaces and _ : . / - in a key, unlike {quoted(key[:40])}"
            )
    return clean


def metadata_filter(value: Any, *, may_be_empty: bool = False) -> dict[str, str | None]:
    pairs = mapping(value)
    if not (pairs or may_be_empty):
        raise ValueError("give at least one key, or leave the option out")
    for key, each in pairs.items():
        if isinstance(each, (dict, list)) or max(len(key), len(str(each))) > LONGEST_TEXT or not key.strip():
            raise ValueError(
                f"make each key and value text of at most {LONGEST_TEXT} characters, unlike {quoted(key[:40])}"
            )
    return {key.strip(): None if each is None else str(each) for key, each in pairs.items()}


def matching(pattern: str, cure: str) -> Callable[[Any], str]:
    def parse(value: Any) -> str:
        if not re.fullmatch(pattern, clean := text(value)):
            raise ValueError(cure)
        return clean

    return parse


def _path(value: Any) -> str:
    if any(len(part.encode()) > LONGEST_TEXT for part in text(value, longest=1024).split("/")):
        raise ValueError(f"give a path whose parts have at most {LONGEST_TEXT} bytes")
    return str(value).strip()


def _resource_id(value: Any) -> str:
    if not is_id(clean := text(value)):
        raise ValueError("give an id, not a name")
    return clean.lower()


def _duration_text(value: Any) -> str:
    duration(clean := text(value))
    return clean


def option(type_name: str, parse: Callable[[Any], Any] | None = None, blank: str = "unset", **core: Any) -> Option:
    """`core` is more of what ansible-core knows of an option, such as its `aliases` or `default`."""
    return {"type": type_name, "context": {"blank": blank} | ({"parse": parse} if parse else {}), **core}


def count(least: int = 0, most: int = _LARGEST_NUMBER, **core: Any) -> Option:
    return option("int", partial(number, least=least, most=most), **core)


def choice(*choices: str, **core: Any) -> Option:
    return option("str", choices=list(choices), **core)


def aliased(kind: Option, *aliases: str) -> Option:
    return kind | {"aliases": list(aliases)}


def many(kind: Option, **core: Any) -> Option:
    return kind | {"type": "list", "elements": kind["type"], **core}


PARSERS: dict[str, Callable[[Any], Any]] = {
    "str": text,
    "path": _path,
    "bool": flag,
    "int": number,
    "dict": mapping,
    "raw": lambda value: value.strip() if isinstance(value, str) else value,
}

SELECTOR = option("str", blank="error")
"""Names what to act on, or what to copy from."""
ID = option("str", _resource_id, blank="error")
SETTING = option("str")
FREE_TEXT = option("str", blank="value")
FLAG = option("bool")
OFF = option("bool", default=False)
SIZE = option("raw", size)
DURATION = option("str", _duration_text)
MAPPING = option("dict")
METADATA = option("dict", metadata)
VOLUME_METADATA = option("dict", partial(metadata, reserved=CINDERS_OWN))
TEXT_BY_KEY = option("dict", partial(metadata_filter, may_be_empty=True))
"""Text by key, which is OpenStack's and not this collection's to restrict. None removes a key."""
METADATA_FILTER = option("dict", metadata_filter, blank="error")
STATE = choice("present", "absent")
