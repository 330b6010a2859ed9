# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Reading and editing /etc/fstab. An edit touches one line, and leaves every other byte as it is."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timezone
from pathlib import Path

from ansible.module_utils.basic import AnsibleModule

from .._errors import Code, Failure
from . import mount_options
from .mounts import escape, is_within, unescape
from .system import run_program
from .wish import NO_DIRECTORY, SWAP

PATH = Path("/etc/fstab")
DISABLED = "#stowage:released# "  # in front of a person's line whose volume has left
SOURCE, TYPE, OPTIONS = 0, 2, 3  # the places of fields
_FIELD = re.compile(r"[^ \t\r\n]+")  # str.split knows more kinds of space than mount does
_DEFAULTS = ("", "", "auto", "defaults")


@dataclass(frozen=True)
class Line:
    text: str  # as it is in the file, but without the newline or the prefix DISABLED
    source: str
    directory: str
    fstype: str
    options: tuple[str, ...]
    is_disabled: bool = False

    @property
    def is_bind(self) -> bool:
        return bool({"bind", "rbind"} & set(self.options))

    @property
    def is_needed_at_boot(self) -> bool:
        """Whether systemd stops in emergency mode if it can't mount this."""
        is_optional = {"nofail", "noauto", "_netdev", "x-systemd.automount"} & set(self.options)
        return not is_optional and self.fstype != SWAP

    def __str__(self) -> str:
        """Without the options, which can hold a password."""
        return f"{self.source} {'as swap' if self.fstype == SWAP else f'on {self.directory}'}"


def _rows(text: str) -> list[str]:
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def _parse(row: str, resolve: Callable[[str], str] = os.path.normpath) -> Line | None:
    text = row.removesuffix("\n").removeprefix(DISABLED)
    fields = [unescape(field) for field in _FIELD.findall(text)]
    if len(fields) < 2 or text.lstrip(" \t").startswith("#") or "\0" in "".join(fields):
        return None
    source, target, fstype, options = [*fields, *_DEFAULTS[len(fields) :]][:4]
    if fstype == SWAP or not target.startswith("/"):
        directory = NO_DIRECTORY
    elif re.match(r"//|[^/=]*:", source):  # a look at the directory of a dead network filesystem would hang
        directory = os.path.normpath(target)
    else:
        directory = resolve(target)
    return Line(text, source, directory, fstype, mount_options.split(options), row.startswith(DISABLED))


def lines(text: str, resolve: Callable[[str], str] = os.path.normpath) -> list[Line]:
    """The disabled ones too. `resolve` turns a directory as it was typed into the one that it means."""
    return [line for row in _rows(text) if (line := _parse(row, resolve))]


def line_of(fields: Sequence[str]) -> str:
    return " ".join(escape(field) for field in fields)


def with_field(text: str, place: int, value: str) -> str:
    """A line with one field changed, and its spacing kept."""
    spans = [field.span() for field in _FIELD.finditer(text)]
    if place < len(spans):
        return text[: spans[place][0]] + escape(value) + text[spans[place][1] :]
    end = spans[-1][1]
    return f"{text[:end]} {line_of([*_DEFAULTS[len(spans) : place], value])}{text[end:]}"


def replaced(text: str, line: Line, new: str | None) -> str:
    """None removes the line."""
    old = DISABLED + line.text if line.is_disabled else line.text
    rows = []
    for row in _rows(text):
        if row.removesuffix("\n") != old:
            rows.append(row)
        elif new is not None:
            rows.append(new + row[len(old) :])
    return "".join(rows)


def added(text: str, new: str, directory: str) -> str:
    """The line goes ahead of those that need its directory, because `mount -a` goes in order."""
    rows = _rows(text)
    for place, row in enumerate(rows):
        line = _parse(row)
        if (
            line
            and directory != NO_DIRECTORY
            and any(is_within(each, directory) for each in (line.directory, line.source))
        ):
            return "".join([*rows[:place], f"{new}\n", *rows[place:]])
    return f"{text}{new}\n" if text.endswith("\n") or not text else f"{text}\n{new}\n"


def read(path: Path = PATH) -> str:
    return os.fsdecode(path.read_bytes()) if path.exists() else ""


def back_up(path: Path = PATH) -> str:
    """Returns the path of the copy."""
    copy = path.with_name(f"{path.name}.stowage-{datetime.now(timezone.utc):%Y%m%dT%H%M%S.%fZ}")
    _write_privately(copy, read(path))
    return str(copy)


def write(module: AnsibleModule, text: str, path: Path = PATH) -> None:
    """Replace the file in one durable step, so that a power cut leaves the old one or the new one."""
    path = path.resolve()
    path.touch(mode=0o644)
    draft = path.with_name(f".{path.name}.stowage")
    draft.unlink(missing_ok=True)
    _write_privately(draft, text)
    try:
        module.atomic_move(str(draft), str(path))  # it keeps the owner, the mode and the SELinux label
    except Exception as error:  # ansible-core raises no narrower type
        raise Failure(Code.OS_ERROR, f"{path} can't be replaced: {error.__cause__ or error}") from error
    directory = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(directory)
    finally:
        os.close(directory)


def _write_privately(path: Path, text: str) -> None:
    path.touch(mode=0o600, exist_ok=False)  # fstab can hold passwords
    with path.open("wb") as file:
        file.write(os.fsencode(text))
        file.flush()
        os.fsync(file.fileno())


def tell_systemd(module: AnsibleModule) -> None:
    """systemd acts on the entries that it last read: it would mount a released disk, or unmount its successor."""
    if Path("/run/systemd/system").is_dir():
        run_program(module, "systemctl", "daemon-reload")
