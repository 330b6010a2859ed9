# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""What OpenStack's databases do with text."""

from __future__ import annotations

import json
import unicodedata
from typing import Any

from ._errors import Failure, invalid

LONGEST_TEXT = 255


def unstorable(value: Any) -> Failure | None:
    """The error for a character that needs four bytes. OpenStack's tables on MySQL and MariaDB hold at most three."""
    character = next((each for each in json.dumps(value, ensure_ascii=False) if ord(each) > 0xFFFF), None)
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
