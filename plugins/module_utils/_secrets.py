# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Which parts of a task's arguments are secret, and keeping them out of whatever is shown."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from ._option_types import mapping
from ._options import LONGEST_LIST, Options

MASK = "********"
SECRET_WORD = "pass(?:word|code|phrase|wd)|secret|token"
SHORTEST_DISTINCT = 6
"""A shorter secret turns up inside other words by chance, so it is masked only where it stands alone."""

_LOGINS = ("cloud", "to_cloud", "auth")
_SEAL = "stowage-sealed:"
_ID = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_SECRET_KEY = re.compile(f"{SECRET_WORD}|^(client_)?key$", re.IGNORECASE)
_PUBLIC_AUTH_KEY = re.compile("auth_url|username|.*_(name|id)|default_domain|system_scope")
# The cloud or this collection writes these, so they never quote a secret, and later tasks decide by them.
_PASSED_ON = re.compile("ids?|.*_(id|at)|status|states?|code|outcome|device")
_QUOTE = re.compile(r'"(?:\\.|[^"\\])*"|`[^`]*`')
_LABELLED = re.compile(rf"""((?:{SECRET_WORD})[\\"' ]*[=:]|://[^/:@ ]*:(?=[^/ ]*@)).*(.)""", re.IGNORECASE)


def secrets_in(arguments: Options) -> list[str]:
    """The longest comes first. The arguments may be invalid, so they can have any shape, size and depth."""
    found: set[str] = set()
    visited = set()
    pending = [(key, value, False) for key, value in _parts(arguments) if key in _LOGINS or _SECRET_KEY.search(key)]
    for key, value, is_within_secret in pending:
        is_secret = is_within_secret or key == "auth" or bool(_SECRET_KEY.search(key))
        if isinstance(value, Mapping | list | tuple):
            if len(value) <= LONGEST_LIST and (id(value), is_secret) not in visited:
                visited.add((id(value), is_secret))
                pending += [(name, each, is_secret) for name, each in _parts(value)]
        elif _PUBLIC_AUTH_KEY.fullmatch(key):
            found.update(re.findall("^https?://[^/:@]*:([^/]*)@", value) if isinstance(value, str) else ())
        elif value and value is not True:
            with suppress(ValueError):  # The text is no mapping, or the number is too long to print.
                if is_secret:
                    found.add(str(value).strip())
                if key in _LOGINS:
                    pending.append((key, mapping(str(value)), is_secret))
    # A message may quote only the start of a value, and escapes what it quotes.
    forms = found | {secret[:40] for secret in found}
    forms |= {json.dumps(form, ensure_ascii=False)[1:-1] for form in forms}
    return sorted(forms - {""}, key=len, reverse=True)


def masked(value: Any, secrets: Sequence[str]) -> Any:
    """Unlike Ansible's own masking, this leaves ids, states and numbers whole."""
    if not secrets:
        return value
    if isinstance(value, Mapping):
        return {key: each if _PASSED_ON.fullmatch(str(key)) else masked(each, secrets) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [masked(each, secrets) for each in value]
    for secret in secrets if isinstance(value, str) else ():
        if secret in value:
            value = _without(secret, value)
    return value


def masked_result(result: dict[str, Any], secrets: Sequence[str]) -> dict[str, Any]:
    """A message may also quote a login that was typed into the wrong option, which only its labels give away."""
    for part in (result, *result.get("failures", ())):
        if "msg" in part:
            part["msg"] = _QUOTE.sub(lambda quote: _LABELLED.sub(rf"\1{MASK}\2", quote[0]), part["msg"])
    return dict(masked(result, secrets))


def sealed(hidden: Options) -> str:
    """A value for the `no_log` option `cloud`. Ansible hides it as one text, and not each name and number in it."""
    return _SEAL + json.dumps(hidden)


def unsealed(parameters: Options) -> dict[str, Any]:
    cloud = str(parameters["cloud"])
    return {**parameters, **(json.loads(cloud.removeprefix(_SEAL)) if cloud.startswith(_SEAL) else {})}


def _parts(container: Any) -> list[tuple[str, Any]]:
    pairs = container.items() if isinstance(container, Mapping) else enumerate(container)
    return [(key if isinstance(key, str) else "", value) for key, value in pairs]


def _without(secret: str, text: str) -> str:
    if re.search(_ID, secret):
        return text.replace(secret, MASK)
    pattern = re.escape(secret) if len(secret) >= SHORTEST_DISTINCT else rf"(?<![^\W_]){re.escape(secret)}(?![^\W_])"
    return re.sub(f"({_ID})|{pattern}", lambda match: match[1] or MASK, text)
