# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Which parts of a task's arguments are secret."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

from ._options import Options

# Masking is by substring, so hiding a user named "admin" would garble a volume named "admin-data".
_PUBLIC_AUTH_KEY = re.compile(r"(auth_url|username|.*_name|.*domain.*|(user|project|tenant|trust)_id|system_scope)")
_SECRET_KEY = re.compile(r".*(password|secret|token|passcode).*|key|client_key")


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
