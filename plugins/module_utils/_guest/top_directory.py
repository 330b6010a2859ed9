# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The owner, mode and SELinux label of a mounted filesystem's top directory."""

from __future__ import annotations

import grp
import os
import pwd
import stat
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from ansible.module_utils.basic import AnsibleModule

from .._errors import Code, Failure
from .system import run_program
from .wish import MountWish

_UNCHANGED = -1  # as chown takes it
_LABEL = "security.selinux"
_NO_LABEL = (b":unlabeled_t", b":file_t")  # what policies call a file that has none

Changes = dict[str, Callable[[], object]]


def owner_ids(wish: MountWish) -> tuple[int, int]:
    def number(name: str | None, kind: str, look_up: Callable[[str], int]) -> int:
        if name is None:
            return _UNCHANGED
        try:
            return int(name) if name.isdecimal() else look_up(name)
        except KeyError:
            raise Failure(Code.UNKNOWN_OWNER, f"this host has no {kind} {name} to own {wish.path}") from None

    return (
        number(wish.owner, "user", lambda name: pwd.getpwnam(name).pw_uid),
        number(wish.group, "group", lambda name: grp.getgrnam(name).gr_gid),
    )


def permission_changes(wish: MountWish) -> Changes:
    """Each by the action that reports it."""
    path, mode = Path(wish.path), wish.mode
    found = path.stat()
    changes: Changes = {}
    try:
        user, group = owner_ids(wish)
        is_owned = user in (_UNCHANGED, found.st_uid) and group in (_UNCHANGED, found.st_gid)
    except Failure:  # only check mode gets this far without the account
        is_owned = False
    if not is_owned:
        changes[f"set the owner of {path}"] = lambda: os.chown(path, *owner_ids(wish))
    if mode is not None and mode != stat.S_IMODE(found.st_mode):
        changes[f"set the mode of {path} to {mode:04o}"] = lambda: path.chmod(mode)
    return changes


def label_changes(module: AnsibleModule, mount_point: str) -> Changes:
    """A filesystem that has files keeps the labels that it has, even if those are none."""
    path = Path(mount_point)
    if module.selinux_enabled() and _lacks_label(path) and all(each.name == "lost+found" for each in path.iterdir()):
        return {f"labelled {path} for SELinux": lambda: _label(module, path)}
    return {}


def _lacks_label(path: Path) -> bool:
    with suppress(OSError):
        label = os.getxattr(path, _LABEL)
        return any(kind in label for kind in _NO_LABEL)
    return True


def _label(module: AnsibleModule, path: Path) -> None:
    run_program(module, "restorecon", "-R", "-F", str(path))
    if _lacks_label(path):  # the policy has no rule for it, so it gets what a new directory there would
        os.setxattr(path, _LABEL, os.getxattr(path.parent, _LABEL))
