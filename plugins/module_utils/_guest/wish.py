# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""What a task or a role's entry wants of one mount. Each parser's result is also valid as its input."""

from __future__ import annotations

import posixpath
import re
import shlex
from dataclasses import dataclass
from typing import Any

from .._option_types import FLAG, choice, flag, option, text
from .._options import Options, Spec

FILESYSTEMS = ("ext4", "xfs")
_LONGEST = 4096  # the kernel's limit for a path, and for a mount's options
_LARGEST_ACCOUNT_ID = 2**32 - 2
_FORMAT_RULES = ["blank", "no_signature", "never"]
# Each would mount something other than the disk's filesystem, or make one where no check has been made.
_FOREIGN_OPTIONS = frozenset({"bind", "rbind", "move", "remount", "x-systemd.automount", "x-systemd.makefs"})


def _mount_point(value: Any) -> str:
    path = text(value, _LONGEST)
    normal = posixpath.normpath(f"/{path.lstrip('/')}")
    if not path.startswith("/") or normal == "/":
        raise ValueError("give an absolute path below /")
    if not path.isprintable() or ".." in path.split("/") or normal.endswith(" "):
        raise ValueError("give a path with no .., no control character and no space at its end")
    return normal


def _mount_options(value: Any) -> list[str]:
    joined = text(",".join(map(str, value)) if isinstance(value, list) else value, _LONGEST)
    # An SELinux context has commas inside its quotes.
    options = [each.strip() for each in re.findall(r'(?:"[^"]*"|[^,])+', joined)]
    if foreign := _FOREIGN_OPTIONS.intersection(options):
        raise ValueError(f"take out {min(foreign)}, which is not an option of the filesystem")
    if re.search(r"\s", "".join(options)):
        raise ValueError("separate the options with commas, and put no space inside one")
    return [each for each in options if each not in ("", "defaults")]


def _mkfs_options(value: Any) -> list[str]:
    line = text(shlex.join(map(str, value)) if isinstance(value, list) else value, _LONGEST)
    try:
        return shlex.split(line)
    except ValueError:
        raise ValueError("close its quotes, or give a list of words") from None


def _format_rule(value: Any) -> str:
    try:
        return "blank" if flag(value) else "never"
    except ValueError:
        return text(value)


def _account(value: Any) -> str:
    if (name := text(value)).isdecimal() and int(name) > _LARGEST_ACCOUNT_ID:
        raise ValueError(f"give a name, or a number up to {_LARGEST_ACCOUNT_ID}")
    return name


def _mode(value: Any) -> str:
    digits = re.fullmatch(r"0?o?([0-7]{3,4})", str(value).strip())
    readings = [int(digits[1], 8)] if digits else []
    if isinstance(value, int):
        # YAML turns 0750 into 488 and leaves 750 alone. Take the reading that makes sense for a directory.
        readings = [mode for mode in (*readings, value) if _suits_a_directory(mode)]
    if len(readings) != 1:
        raise ValueError('give octal digits in quotes, such as "0750"')
    return f"0{readings[0]:03o}"


def _suits_a_directory(mode: int) -> bool:
    owner, group, others = (mode >> shift & 0o7 for shift in (6, 3, 0))
    return 0 <= mode <= 0o7777 and owner == 0o7 and {group, others} <= {0, 1, 5, 7}


MOUNT: Spec = {
    "mount": option("str", _mount_point),
    "fstype": choice(*FILESYSTEMS),
    "mount_options": option("raw", _mount_options),
    "mkfs_options": option("raw", _mkfs_options),
    "format": option("str", _format_rule, choices=_FORMAT_RULES),
    "hide_existing": FLAG,
    "owner": option("str", _account),
    "group": option("str", _account),
    "mode": option("raw", _mode),
}


@dataclass(frozen=True)
class MountWish:
    """None leaves the filesystem's type, owner, group or mode as it is."""

    path: str
    fstype: str | None = None
    mount_options: tuple[str, ...] = ()
    mkfs_options: tuple[str, ...] = ()
    format: str = "blank"
    hide_existing: bool = False
    owner: str | None = None
    group: str | None = None
    mode: int | None = None


def wish_from(entry: Options) -> MountWish:
    return MountWish(
        path=entry["mount"],
        fstype=entry["fstype"],
        mount_options=tuple(entry["mount_options"] or ()),
        mkfs_options=tuple(entry["mkfs_options"] or ()),
        format=entry["format"] or "blank",
        hide_existing=bool(entry["hide_existing"]),
        owner=entry["owner"],
        group=entry["group"],
        mode=None if entry["mode"] is None else int(entry["mode"], 8),
    )
