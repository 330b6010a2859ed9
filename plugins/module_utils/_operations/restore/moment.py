# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""`stowage_restore_at`, as people type it."""

from __future__ import annotations

import re
from datetime import datetime, timedelta, timezone
from typing import Any

from ..._errors import invalid
from ..._option_types import duration, text

_CURE = "give a time in UTC such as 2027-01-02 03:00, a date, an age such as 12h, `yesterday` or `now`"
# What goes before the time lets a user paste a copy's name.
_TIME = re.compile(
    r"(?:.*-(?=[0-9]{8}t[0-9]{6}z))?([0-9]{4})-?([0-9]{2})-?([0-9]{2})"
    r"(?:[t ]+([0-9]{1,2}):?([0-9]{2})(?::?([0-9]{2})(?:\.[0-9]+)?)?\s*(z|utc|[+-][0-9]{2}:?[0-9]{2})?)?"
)


def moment_text(value: Any) -> str:
    """The option's parser."""
    _read(clean := text(value), datetime.now(timezone.utc))
    return clean


def moment_from(typed: str, now: datetime) -> datetime:
    """A date stands for its last second, and a time without seconds for the last second of its minute."""
    moment = _read(typed, now)
    if moment > now + timedelta(days=1):
        raise invalid(f"`stowage_restore_at` is {shown(moment)}, which is in the future", "correct the date")
    return moment


def shown(moment: datetime) -> str:
    return f"{moment:%Y-%m-%dT%H:%M:%SZ}"


def _read(typed: str, now: datetime) -> datetime:
    words = typed.lower()
    if words in ("now", "today"):
        return now + timedelta(hours=1)  # the cloud's hosts may not agree on the time
    if words == "yesterday":
        words = f"{now - timedelta(days=1):%Y-%m-%d}"
    try:
        if not (parts := _TIME.fullmatch(words)):
            return now - duration(words.removesuffix("ago").strip())
        *numbers, zone = parts.groups()
        year, month, day, hour, minute, second = numbers
        moment = datetime(int(year), int(month), int(day), int(hour or 23), int(minute or 59), int(second or 59))  # noqa: DTZ001
        offset = datetime.strptime(zone, "%z").tzinfo if zone and zone[0] in "+-" else timezone.utc
        return moment.replace(tzinfo=offset).astimezone(timezone.utc)
    except (ValueError, OverflowError):
        raise ValueError(_CURE) from None
