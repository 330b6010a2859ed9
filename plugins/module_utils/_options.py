# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The one way in: arguments as people type them, checked against a spec in ansible-core's own terms.

An option's `context` may add what ansible-core has no word for:

- `parse`: a function that checks a value and returns its clean form, or raises ValueError with the cure;
- `blank`: what blank text means. It is "unset" (the default), "value" or "error";
- `refuses_null`: that null is an error too, because leaving the option out would delete more;
- `entry`: for a list, the suboption that a plain entry stands for;
- `inherits`: for a list, that the options beside it are its entries' defaults;
- `needs`: for a list, its entries' `required_one_of`. Here a group may have a single name.

Guests run this too, so it keeps to Python 3.9.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import count
from typing import Any

from ansible.module_utils.common.arg_spec import ArgumentSpecValidator

from ._errors import invalid, listed, quoted
from ._option_types import PARSERS, Option

Spec = dict[str, Option]
Options = Mapping[str, Any]

LONGEST_LIST = 10_000
_LONGEST_VALUE = 3_000_000  # a full list of names, as text
_DEEPEST = 20
_MOST_PARTS = 20_000
_NOT_TEXT = re.compile("[\x00\ud800-\udfff]")
_RULES = ("mutually_exclusive", "required_one_of", "required_if")


def suboptions(options: Spec, **rules: Any) -> Option:
    """A set of options, with ansible-core's rules between them. A module's whole spec is one too."""
    return {"type": "dict", "options": options, **rules}


def list_of(entry: Option, *, plain: str, **context: Any) -> Option:
    """`plain` is the suboption that an entry stands for when it is text."""
    context = {"entry": plain, "blank": "error", "needs": entry.get("required_one_of", ()), **context}
    return entry | {"type": "list", "elements": "dict", "required_one_of": [], "context": context}


def with_list(entry: Option, list_name: str, *, plain: str, instead_of: Iterable[str] = (), **defaults: Any) -> Option:
    """A module's spec: one entry's options at the top level, and a list of entries that inherit them."""
    options = {
        name: each | {"default": defaults[name]} if name in defaults else each
        for name, each in entry["options"].items()
    }
    return suboptions(
        options | {list_name: list_of(entry, plain=plain, inherits=True)},
        mutually_exclusive=[*entry.get("mutually_exclusive", ()), *([name, list_name] for name in instead_of)],
        required_one_of=[[*names, list_name] for names in entry.get("required_one_of", ())],
    )


def without_options(spec: Spec, *names: str) -> Spec:
    return {name: each for name, each in spec.items() if name not in names}


def entries_of(options: Options, list_name: str) -> list[Options]:
    """The single form is a list of one."""
    return [options] if options[list_name] is None else list(options[list_name])


def refuse_repeats(labels: Iterable[str]) -> None:
    seen = set()
    for label in labels:
        if label in seen:
            raise invalid(f"the list has {label} twice", "keep one of the two entries")
        seen.add(label)


def nearest(name: str, known: Iterable[str]) -> str:
    """The cure for a name that isn't known."""
    names = sorted(known)
    close = get_close_matches(name[:100].lower(), names, n=3, cutoff=0.5)
    close.sort(key=lambda each: each[:1] != name[:1].lower())  # people seldom get the first letter wrong
    return f"the nearest is `{close[0]}`" if close else f"choose from {listed(names)}"


@dataclass
class Validator:
    """Raises a `Failure` with one short sentence for the first thing that is wrong."""

    is_check: bool = False
    """Then a required name may be null, because a resource that isn't made has no id to pass on. It becomes blank."""
    is_null_blank: bool = False
    """Before ansible-core 2.19, a template turns null into blank text."""
    warnings: list[str] = field(default_factory=list)

    def tidy(self, spec: Option, given: Options) -> dict[str, Any]:
        """Clean arguments in plain JSON types, with no aliases and no nulls, as `complete` or a module takes them."""
        return self._settled(spec, self._mapping(spec, given, ""), "")

    def validate(self, spec: Option, given: Options) -> dict[str, Any]:
        return complete(spec, self.tidy(spec, given))

    def _mapping(self, spec: Option, given: Options, where: str) -> dict[str, Any]:
        options: Spec = spec["options"]
        main_names = {alias: name for name, each in options.items() for alias in (name, *each.get("aliases", ()))}
        tidied: dict[str, Any] = {}
        for typed in sorted(given, key=lambda typed: typed not in options):  # an alias wins, as in any module
            if typed not in main_names:
                raise invalid(f"there is no option `{where}{_cut(str(typed))}`", nearest(str(typed), main_names))
            name = main_names[typed]
            value = self._value(options[name], given[typed], f"{where}{typed}")
            if value is not None and tidied.get(name) not in (None, value):
                self.warnings.append(f"Both option {name} and its alias {typed} are set, and {typed} is used.")
            tidied[name] = tidied.get(name) if value is None else value
        return tidied

    def _value(self, option: Option, given: Any, label: str) -> Any:
        context = option.get("context", {})
        if context.get("refuses_null") and (given is None or given == ""):
            raise invalid(f"`{label}` is blank", "give a value, or leave the option out")
        blank = context.get("blank", "unset")
        is_blank = isinstance(given, str) and not given.strip()
        if given is None or (
            is_blank and (blank == "unset" or (blank == "error" and self.is_check and self.is_null_blank))
        ):
            return None
        if is_blank and blank == "error":
            raise invalid(f"`{label}` is blank", "give a value, or leave the option out")
        try:
            if option["type"] == "list":
                return self._list(option, given, label)
            if "options" in option:
                return self._mapping(option, PARSERS["dict"](_plain(given)), f"{label}.")
            return _parsed(option, option["type"], _plain(given))
        except ValueError as cure:
            is_secret = option.get("no_log") or not isinstance(given, (str, int, float))
            raise invalid(f"`{label}` can't be {'what was given' if is_secret else _shown(given)}", str(cure)) from None

    def _list(self, option: Option, given: Any, label: str) -> list[Any]:
        context = option.get("context", {})
        values = _split(_plain(given), at_commas=option.get("elements") != "raw") if isinstance(given, str) else given
        values = values if isinstance(values, (list, tuple)) else [values]
        if len(values) > LONGEST_LIST:
            raise invalid(f"`{label}` has {len(values)} entries", f"split it into lists of at most {LONGEST_LIST}")
        entry = option | {"type": option.get("elements", "raw"), "context": context | {"blank": "unset"}}
        tidied = []
        for place, value in enumerate(values):
            if "options" in option and not isinstance(value, Mapping):
                value = {context["entry"]: value}
            tidied.append(self._value(entry, value, f"{label}[{place}]"))
        if None in tidied and context.get("blank") == "error" and not (self.is_check and self.is_null_blank):
            raise invalid(f"`{label}[{tidied.index(None)}]` is blank", "give a value, or take it out of the list")
        return [value for value in tidied if value is not None]

    def _settled(self, spec: Option, tidied: dict[str, Any], where: str) -> dict[str, Any]:
        """Hands the defaults down to the entries of lists, drops the nulls, and applies the rules."""
        settled = {name: value for name, value in tidied.items() if value is not None}
        for names in _needs(spec):
            nulls = [name for name in names if name in tidied and spec["options"][name]["type"] == "str"]
            if self.is_check and nulls and settled.keys().isdisjoint(names):
                settled[nulls[0]] = ""
        _check_rules(spec, settled, where)
        for name, value in settled.items():
            option = spec["options"][name]
            if "options" in option and option["type"] == "list":
                defaults = {key: each for key, each in tidied.items() if key in option["options"]}
                defaults = defaults if option["context"].get("inherits") else {}
                settled[name] = [
                    self._settled(option, merged(defaults, entry), f"{where}{name}[{place}].")
                    for place, entry in enumerate(value)
                ]
            elif "options" in option:
                settled[name] = self._settled(option, value, f"{where}{name}.")
        return settled


def merged(defaults: Options, own: Options) -> dict[str, Any]:
    """An entry over its defaults. Metadata merges, key by key."""
    both = {**own, **defaults, **{name: value for name, value in own.items() if value is not None}}
    if defaults.get("metadata") and own.get("metadata") is not None:
        both["metadata"] = defaults["metadata"] | own["metadata"]
    return both


def complete(spec: Option, tidied: Options) -> dict[str, Any]:
    """What ansible-core's validator makes of tidied arguments: every option, with its default or None."""
    validation = ArgumentSpecValidator(spec["options"], **rules_of(spec)).validate(tidied)
    for message in validation.error_messages:
        raise invalid(message.rstrip("."))
    return dict(validation.validated_parameters)


def rules_of(spec: Option) -> dict[str, Any]:
    return {name: spec[name] for name in _RULES if name in spec}


def _needs(spec: Option) -> list[list[str]]:
    return [*spec.get("required_one_of", ()), *spec.get("context", {}).get("needs", ())]


def _check_rules(spec: Option, given: Options, where: str) -> None:
    """ansible-core checks these too, but its words don't say which entry is wrong."""
    required = [[name] for name, option in spec["options"].items() if option.get("required")]
    for names in (*required, *_needs(spec)):
        if given.keys().isdisjoint(names):
            raise invalid(f"{' or '.join(f'`{where}{name}`' for name in names)} is missing", "add it to the task")
    for names in spec.get("mutually_exclusive", ()):
        if len(both := [f"`{where}{name}`" for name in names if name in given]) > 1:
            raise invalid(f"{' and '.join(both)} exclude each other", "keep one of them")


def _parsed(option: Option, type_name: str, given: Any) -> Any:
    value = option.get("context", {}).get("parse", PARSERS[type_name])(given)
    if "choices" not in option:
        return value if isinstance(value, (str, int)) else _plain(value)  # text may have held JSON
    for choice in option["choices"]:
        if choice.lower() == value.lower():
            return choice
    raise ValueError(f"choose from {', '.join(option['choices'])}")


def _split(text: str, *, at_commas: bool) -> Any:
    if re.match(r"\s*\[\s*[\]{\"']", text):
        try:
            return json.loads(text)
        except (ValueError, RecursionError):
            raise ValueError("pass it as a list, since the text starts like one but isn't JSON") from None
    # Text that has only separators becomes one blank entry.
    return [part for part in re.split(r"[,\n]" if at_commas else r"\n", text) if part.strip()] or [""]


def _plain(given: Any) -> Any:
    """In JSON's types, without Ansible's own kinds of text, and within the limits."""
    parts = count()

    def convert(value: Any, depth: int) -> Any:
        if depth > _DEEPEST or next(parts) > _MOST_PARTS:
            raise ValueError(f"give at most {_MOST_PARTS} values, nested at most {_DEEPEST} deep")
        if isinstance(value, Mapping):
            return {str(convert(key, depth + 1)): convert(each, depth + 1) for key, each in value.items()}
        if isinstance(value, (list, tuple)):
            return [convert(each, depth + 1) for each in value]
        return _plain_scalar(value)

    return convert(given, 0)


def _plain_scalar(value: Any) -> Any:
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, (int, float)):
        if not abs(value) < 10**18:
            raise ValueError("give a smaller number")
        return int(value) if isinstance(value, int) else float(value)
    text = str(value)
    if len(text) > _LONGEST_VALUE:
        raise ValueError("make it shorter")
    if _NOT_TEXT.search(text):
        raise ValueError("take out the characters that aren't text")
    return str.encode(text).decode()


def _shown(value: str | float) -> str:
    if isinstance(value, str):
        return quoted(_cut(value).encode(errors="replace").decode())
    return json.dumps(value) if abs(value) < 10**18 else "that number"


def _cut(text: str) -> str:
    return text if len(text) <= 60 else f"{text[:57]}..."
