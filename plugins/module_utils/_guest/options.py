# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Options as people type them, turned into checked values. The roles use this too, to refuse before any write."""

from __future__ import annotations

import posixpath
import re
import shlex
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from .errors import GuestError
from .wish import FILESYSTEMS as TYPES

MOUNT_KEYS = frozenset(
    {"mount", "fstype", "mount_options", "mkfs_options", "format", "hide_existing", "owner", "group", "mode"}
)
_FORMAT_RULES = ("blank", "no_signature", "never")
_TRUTH = {"yes": True, "y": True, "true": True, "on": True, "1": True}
_TRUTH |= {"no": False, "n": False, "false": False, "off": False, "0": False}
# Each would mount something other than the disk's filesystem, or make one where no check has been made.
_FOREIGN_OPTIONS = frozenset({"bind", "rbind", "move", "remount", "x-systemd.automount", "x-systemd.makefs"})


@dataclass(frozen=True)
class MountWish:
    path: str
    fstype: str | None = None
    mount_options: tuple[str, ...] = ()
    mkfs_options: tuple[str, ...] = ()
    format: str = "blank"
    hide_existing: bool = False
    owner: str | None = None
    group: str | None = None
    mode: int | None = None


def invalid(message: str) -> GuestError:
    return GuestError("invalid_option", message)


def is_unset(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def text(value: object, option: str) -> str | None:
    if is_unset(value):
        return None
    if isinstance(value, bool) or not isinstance(value, (str, int)):
        raise invalid(f"{option} must be text, not {value!r}; put it in quotes.")
    return str(value).strip()


def flag(value: object, option: str, default: bool = False) -> bool:
    if is_unset(value):
        return default
    answer = _TRUTH.get(str(value).strip().lower())
    if answer is None:
        raise invalid(f"{option} must be yes or no, not {value!r}.")
    return answer


def whole_number(value: object, option: str, least: int = 0) -> int | None:
    if is_unset(value):
        return None
    match = re.fullmatch(r"([0-9]{1,9})(\.0*)?", str(value).strip())
    if match is None or int(match[1]) < least:
        raise invalid(f"{option} must be a whole number, {least} or more, not {value!r}.")
    return int(match[1])


def volume_id(value: object) -> str:
    try:
        return str(UUID(str(value).strip()))
    except ValueError:
        raise invalid(f"{value!r} is not a volume's id; a host knows its volumes by id alone, not by name.") from None


def check_keys(given: Mapping[str, Any], known: Collection[str], where: str) -> None:
    if unknown := sorted(str(key) for key in given if key not in known):
        raise invalid(f"{where} has no option {', '.join(unknown)}; its options are {', '.join(sorted(known))}.")


def mount_wish(given: Mapping[str, Any]) -> MountWish:
    fstype = text(given.get("fstype"), "fstype")
    return MountWish(
        path=_mount_point(given.get("mount")),
        fstype=_choice(fstype, TYPES, "fstype") if fstype else None,
        mount_options=_mount_options(given.get("mount_options")),
        mkfs_options=_mkfs_options(given.get("mkfs_options")),
        format=_format_rule(given.get("format")),
        hide_existing=flag(given.get("hide_existing"), "hide_existing"),
        owner=text(given.get("owner"), "owner"),
        group=text(given.get("group"), "group"),
        mode=_mode(given.get("mode")),
    )


def _choice(value: str, choices: tuple[str, ...], option: str) -> str:
    if value.lower() not in choices:
        raise invalid(f"{option} must be one of {', '.join(choices)}, not {value!r}.")
    return value.lower()


def _mount_point(value: object) -> str:
    path = text(value, "mount") or ""
    normal = posixpath.normpath(f"/{path.lstrip('/')}")
    if not path.startswith("/") or not path.isprintable() or ".." in path.split("/") or normal == "/":
        raise invalid(f"mount must be an absolute path below /, with no '..' or control character, not {value!r}.")
    return normal


def _mount_options(value: object) -> tuple[str, ...]:
    joined = ",".join(map(str, value)) if isinstance(value, list) else text(value, "mount_options") or ""
    # An SELinux context has commas inside its quotes.
    options = [option.strip() for option in re.findall(r'(?:"[^"]*"|[^,])+', joined)]
    for option in options:
        if option in _FOREIGN_OPTIONS or re.search(r"\s", option):
            raise invalid(f"mount_options can't have {option!r}; give the filesystem's options, separated by commas.")
    return tuple(option for option in options if option not in ("", "defaults"))


def _mkfs_options(value: object) -> tuple[str, ...]:
    if isinstance(value, list):
        return tuple(map(str, value))
    try:
        return tuple(shlex.split(text(value, "mkfs_options") or ""))
    except ValueError as error:
        raise invalid(f"mkfs_options can't be split into words: {str(error).lower()}.") from None


def _format_rule(value: object) -> str:
    if is_unset(value):
        return "blank"
    rule = str(value).strip().lower()
    if rule in _TRUTH:
        return "blank" if _TRUTH[rule] else "never"
    return _choice(rule, _FORMAT_RULES, "format")


def _mode(value: object) -> int | None:
    if is_unset(value):
        return None
    digits = re.fullmatch(r"0?o?([0-7]{3,4})", str(value).strip())
    readings = [int(digits[1], 8)] if digits else []
    if isinstance(value, int):
        # YAML turns 0750 into 488 and leaves 750 alone. Take the reading that makes sense for a directory.
        readings = [mode for mode in (*readings, value) if _suits_a_directory(mode)]
    if len(readings) != 1:
        raise invalid(f"mode must be octal digits in quotes, such as '0750', not {value!r}.")
    return readings[0]


def _suits_a_directory(mode: int) -> bool:
    owner, group, others = (mode >> shift & 0o7 for shift in (6, 3, 0))
    return 0 <= mode <= 0o7777 and owner == 0o7 and {group, others} <= {0, 1, 5, 7}
