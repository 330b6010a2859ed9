# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""What mount options mean: which override each other, and which the kernel can change while mounted."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

# mount(8) and systemd read these. The kernel never sees them.
_FOR_PROGRAMS = re.compile(r"defaults|sw|(no)?auto|nofail|_netdev|[xX]-.*|(comment|u?helper)=.*")
# The options that mount(8) lists for every filesystem.
_FOR_ANY_FILESYSTEM = re.compile(
    r"(no)?(atime|diratime|relatime|strictatime|lazytime|dev|exec|suid|iversion|mand|symfollow|users?|owner|group)"
    r"|r[ow]|a?sync|dirsync|silent|loud|seclabel|r?(private|shared|slave|unbindable)|(user|(fs|def|root)?context)=.*"
)
# A remount that changes one of these fails.
_FIXED_WHILE_MOUNTED = re.compile(
    r"data=(journal|ordered|writeback)|(no)?journal_checksum|journal_async_commit|dax(=(always|never|inode))?"
    r"|no_?mbcache|noquota|(usr|grp)jquota=.*|jqfmt=vfs(old|v0|v1)|noload|norecovery|(fs|def|root)?context=.*"
)
# The kernel shows these although nobody asked for them.
_SHOWN_BY_DEFAULT = re.compile(
    r"rw|relatime|seclabel|idmapped|emergency_ro|shutdown|data=ordered|attr2|inode64|logbufs=8|logbsize=32k|noquota"
    r"|(stripe|sunit|swidth)=.*"
)
_SAME_SETTING = {"ro": "rw", "async": "sync", "relatime": "atime", "strictatime": "atime", "inode32": "inode64"}


def split(text: str) -> tuple[str, ...]:
    """An SELinux context has commas inside its quotes."""
    return tuple(re.findall(r'(?:"[^"]*"|[^,])+', text))


def _setting(option: str) -> str:
    """The same for two options that contradict each other, such as `exec` and `noexec`."""
    name = option.partition("=")[0].removeprefix("no")
    return _SAME_SETTING.get(name, name)


def overlaid(base: Sequence[str], wanted: Sequence[str]) -> tuple[str, ...]:
    """`base` with what it lacks of `wanted`, and without what contradicts that."""
    added = [option for option in wanted if option not in base]
    settings = {_setting(option) for option in added}
    return (*(option for option in base if option in wanted or _setting(option) not in settings), *added)


def for_the_kernel(options: Iterable[str]) -> list[str]:
    return [option for option in options if not _FOR_PROGRAMS.fullmatch(option)]


def for_the_filesystem(options: Iterable[str]) -> list[str]:
    return [option for option in for_the_kernel(options) if not _FOR_ANY_FILESYSTEM.fullmatch(option)]


def asked_for(flags: Sequence[str], filesystem_options: Sequence[str]) -> tuple[str, ...]:
    """The options that would give a mount for which the kernel shows these."""
    # A filesystem that is read-only under a writable mount has met an error. Nobody asked for that.
    shown = [*flags, *(option for option in filesystem_options if option != "ro")]
    if not {"relatime", "noatime"} & set(flags):
        shown.append("strictatime")
    return tuple(option for option in shown if not _SHOWN_BY_DEFAULT.fullmatch(option))


def for_a_remount(flags: Sequence[str], dropped: Sequence[str], added: Sequence[str]) -> tuple[str, ...]:
    """A remount resets each flag that it isn't given, so it gets all that the mount has now and is to keep."""
    kept = overlaid(("rw", "relatime"), [flag for flag in flags if flag not in dropped])
    return overlaid(kept, [option for option in added if not _FIXED_WHILE_MOUNTED.fullmatch(option)])


def left_for_the_next_mount(
    fstype: str, filesystem_options: Sequence[str], dropped: Sequence[str], added: Sequence[str]
) -> tuple[str, ...]:
    """What a remount can't change. A filesystem keeps its own options unless told otherwise, and XFS ignores most."""
    ignored = for_the_filesystem(added) if fstype == "xfs" else []
    fixed = [option for option in added if _FIXED_WHILE_MOUNTED.fullmatch(option) or option in ignored]
    replaced = {_setting(option) for option in added}
    staying = [option for option in for_the_filesystem(dropped) if _setting(option) not in replaced]
    return (
        *(option for option in fixed if option not in filesystem_options and _setting(option) != "inode64"),
        *(option for option in staying if option in filesystem_options),
    )
