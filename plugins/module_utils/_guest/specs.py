# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The options of the modules that run in the guest. Their actions check them in the controller."""

from __future__ import annotations

from functools import partial
from typing import Any
from uuid import UUID

from .._option_types import FLAG, OFF, SETTING, Option, choice, count, many, matching, option, size, text
from .._options import Spec, list_of, suboptions
from .wish import MOUNT

_MIN_SIZE = option("raw", partial(size, least=0))
_DISK = {"min_size": _MIN_SIZE, "missing_ok": FLAG}
_FACTS = {"has_source": FLAG, "is_encrypted": FLAG, "holds": many(SETTING)}
_TOKEN = matching("[0-9a-f]*", "give what the task that froze the filesystems returned")


def _volume_id(value: Any) -> str:
    try:
        return str(UUID(text(value)))
    except ValueError:
        raise ValueError("give the volume's id, since a host doesn't know its name") from None


def _volumes(keys: Spec, **core: Any) -> Option:
    """In check mode, the id of a volume that is yet to be made may be null. The validator makes it blank."""
    keys = {"id": option("str", _volume_id, blank="error"), "name": SETTING, **keys}
    entry = suboptions(keys, required_one_of=[["id"]])
    return list_of(entry, plain="id", inherits=True) | core


VOLUME_MOUNT = suboptions(
    {
        "volumes": _volumes({**MOUNT, **_DISK, **_FACTS}, required=True),
        "state": choice("mounted", "mountable", "released", default="mounted"),
        "strict": OFF,
        "timeout": count(default=60),
    }
)
VOLUME_FREEZE = suboptions(
    {
        "state": choice("frozen", "thawed", default="frozen"),
        "volumes": _volumes({}),
        "timeout": count(1, default=60),
        "token": option("str", _TOKEN, blank="value", no_log=False),
    },
    required_if=[["state", "frozen", ["volumes"]], ["state", "thawed", ["token"]]],
)
VOLUME_DEVICE_INFO = suboptions(
    {"volumes": _volumes(_DISK, required=True), "min_size": _MIN_SIZE, "timeout": count(default=60)}
)
