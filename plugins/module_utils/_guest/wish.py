# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""What a task or a role's entry wants of one mount. Each parser's result is also valid as its input."""

from __future__ import annotations

import posixpath
import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from .._errors import invalid
from .._option_types import FLAG, choice, count, flag, option, text
from .._options import Options, Spec
from .mount_options import split

FILESYSTEMS = ("ext4", "xfs")
SWAP = "swap"
NO_DIRECTORY = "none"  # what fstab has in place of a directory for swap
_LONGEST = 4096  # the kernel's limit for a path, and for a mount's options
_LARGEST_ACCOUNT_ID = 2**32 - 2
_FORMAT_RULES = ["blank", "no_signature", "never"]
# Each would mount something other than the disk's filesystem, or make one where no check has been made.
FOREIGN_OPTIONS = frozenset({"bind", "rbind", "move", "remount", "x-systemd.automount", "x-systemd.makefs"})


def _mount_point(value: Any) -> str:
    path = text(value, _LONGEST)
    if path.lower() in (SWAP, NO_DIRECTORY):
        return NO_DIRECTORY
    normal = posixpath.normpath(f"/{path.lstrip('/')}")
    if not path.startswith("/") or (normal == "/" and path != "/"):
        raise ValueError("give an absolute path")
    if not path.isprintable() or ".." in path.split("/") or normal.endswith(" "):
        raise ValueError("give a path with no .., no control character and no space at its end")
    return normal


def _mount_options(value: Any) -> list[str]:
    joined = text(",".join(map(str, value)) if isinstance(value, list) else value, _LONGEST)
    options = [each.strip() for each in split(joined)]
    if foreign := FOREIGN_OPTIONS.intersection(options):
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
    "fstype": choice(*FILESYSTEMS, SWAP),
    "partition": count(1, 256),
    "mount_options": option("raw", _mount_options),
    "mkfs_options": option("raw", _mkfs_options),
    "format": option("str", _format_rule, choices=_FORMAT_RULES),
    "hide_existing": FLAG,
    "leave_as_found": FLAG,
    "seal_mount_point": FLAG,
    "grow_filesystem": FLAG,
    "owner": option("str", _account),
    "group": option("str", _account),
    "mode": option("raw", _mode),
}


@dataclass(frozen=True)
class MountWish:
    """None leaves a thing as it is. With no path, the volume stays raw."""

    path: str = ""
    fstype: str | None = None
    partition: int | None = None
    mount_options: tuple[str, ...] | None = None
    mkfs_options: tuple[str, ...] = ()
    format: str | None = None
    hide_existing: bool = False
    leave_as_found: bool = False
    seal_mount_point: bool = True
    grow_filesystem: bool = True
    owner: str | None = None
    group: str | None = None
    mode: int | None = None

    @property
    def is_swap(self) -> bool:
        return self.path == NO_DIRECTORY

    @property
    def is_root(self) -> bool:
        return self.path == "/"


def is_wanted_in_guest(entry: Mapping[str, Any]) -> bool:
    """Whether a tidied entry asks for more than a raw disk."""
    return bool(entry.get("mount")) or entry.get("fstype") == SWAP


def wish_from(entry: Options) -> MountWish:
    """Takes a tidied entry, and refuses keys that are at odds with each other."""
    given = {key: entry[key] for key in MOUNT if entry.get(key) is not None}
    is_swap = given.get("fstype") == SWAP
    path = given.pop("mount", NO_DIRECTORY if is_swap else "")
    if is_swap and path != NO_DIRECTORY:
        raise invalid(f"swap can't be mounted on {path}", "leave out `mount`, or choose another `fstype`")
    if path == NO_DIRECTORY and not is_swap:
        raise invalid("`mount` names no directory", "give one, or set `fstype: swap`")
    for key in given.keys() & {"mount_options", "mkfs_options"}:
        given[key] = tuple(given[key])
    if "mode" in given:
        given["mode"] = int(given["mode"], 8)
    return MountWish(path, **given)
