# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Before ansible-core 2.19, `omit` is a text that only a task's arguments lose."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any


def without_omitted(omit: str | None, value: Any) -> Any:
    if omit and isinstance(value, Mapping):
        return {key: without_omitted(omit, each) for key, each in value.items() if each != omit}
    if omit and isinstance(value, list):
        return [without_omitted(omit, each) for each in value if each != omit]
    return value
