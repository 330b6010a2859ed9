# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Editing /etc/fstab, leaving every other line as it is."""

from __future__ import annotations

import os
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from ansible.module_utils.basic import AnsibleModule

from .._errors import Code, Failure
from .mounts import escape, is_within, unescape
from .system import run_program

PATH = Path("/etc/fstab")


@dataclass(frozen=True)
class Entry:
    source: str
    target: str
    fstype: str = "auto"
    options: str = "defaults"
    dump: str = "0"
    check_order: str = "0"

    def line(self) -> str:
        return " ".join(escape(field) for field in vars(self).values()) + "\n"


def _parse(line: str) -> Entry | None:
    fields = [unescape(field) for field in line.split()[:6]]
    if len(fields) < 2 or line.lstrip().startswith("#"):
        return None
    return Entry(fields[0], os.path.normpath(fields[1]), *fields[2:])


def _lines(text: str) -> list[str]:
    return [f"{line}\n" for line in text.removesuffix("\n").split("\n")] if text else []


def entries(text: str) -> list[Entry]:
    return [entry for line in _lines(text) if (entry := _parse(line))]


def without(text: str, unwanted: Collection[Entry]) -> str:
    return "".join(line for line in _lines(text) if _parse(line) not in unwanted) if unwanted else text


def with_entry(text: str, wanted: Entry) -> str:
    """Put the entry in place of those for its directory, and ahead of those below it: `mount -a` goes in order."""
    if [entry for entry in entries(text) if entry.target == wanted.target] == [wanted]:
        return text
    lines = _lines(text)
    targets = [entry.target if (entry := _parse(line)) else "" for line in lines]
    place = next((index for index, target in enumerate(targets) if is_within(target, wanted.target)), len(lines))
    rest = [lines[index] for index in range(place, len(lines)) if targets[index] != wanted.target]
    return "".join([*lines[:place], wanted.line(), *rest])


def read(path: Path = PATH) -> str:
    return os.fsdecode(path.read_bytes()) if path.exists() else ""


def write(module: AnsibleModule, text: str, path: Path = PATH) -> None:
    """Replace the file in one durable step, so that a power cut leaves the old one or the new one."""
    path = path.resolve()
    path.touch(mode=0o644)
    draft = path.with_name(f".{path.name}.stowage")
    draft.touch(mode=0o600)  # fstab can hold passwords
    with draft.open("wb") as file:
        file.write(os.fsencode(text))
        file.flush()
        os.fsync(file.fileno())
    try:
        module.atomic_move(str(draft), str(path))  # it keeps the owner, the mode and the SELinux label
    except Exception as error:  # ansible-core raises no narrower type
        raise Failure(Code.OS_ERROR, f"{path} can't be replaced: {error.__cause__ or error}") from error
    directory = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(directory)
    finally:
        os.close(directory)


def tell_systemd(module: AnsibleModule) -> None:
    """systemd acts on the entries that it last read: it would mount a released disk, or unmount its successor."""
    if Path("/run/systemd/system").is_dir():
        run_program(module, "systemctl", "daemon-reload")
