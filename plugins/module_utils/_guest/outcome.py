# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The one gate for changes to the guest: it records each, and in check mode makes none."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from ansible.module_utils.basic import AnsibleModule

from .._errors import Failure
from . import fstab, own_line
from .fstab import Line
from .request import Request


@dataclass
class Outcome:
    module: AnsibleModule
    actions: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    fstab_before: str = ""
    fstab: str = ""
    backup_file: str | None = None

    @property
    def check_mode(self) -> bool:
        return bool(self.module.check_mode)

    @property
    def changed(self) -> bool:
        return bool(self.actions) or self.fstab != self.fstab_before

    def do(self, action: str, change: Callable[[], object]) -> None:
        if not self.check_mode:
            change()
        self.actions.append(action)

    def refuse(self, request: Request, failure: Failure) -> None:
        """In check mode it only warns, since an earlier task would have acted, unless the task is strict."""
        if self.module.params["strict"] or not self.check_mode:
            raise request.failure(failure.code, failure.cause, failure.cure)
        self.warnings.append(f"Unless an earlier task sees to it, {failure.cause}; {failure.cure}.")

    @contextmanager
    def editing_fstab(self) -> Iterator[None]:
        self.fstab = self.fstab_before = fstab.read()
        try:
            yield
        finally:
            if self.fstab != self.fstab_before and not self.check_mode:
                fstab.tell_systemd(self.module)

    def set_fstab(self, text: str) -> None:
        if text != self.fstab and not self.check_mode:
            self.backup_file = self.backup_file or fstab.back_up()
            fstab.write(self.module, text)
        self.fstab = text

    def take_out(self, line: Line) -> None:
        """A person's line becomes a comment, since nothing else records what it said."""
        if own_line.is_ours(line):
            self.set_fstab(fstab.replaced(self.fstab, line, None))
            return
        self.set_fstab(fstab.replaced(self.fstab, line, fstab.DISABLED + line.text))
        self.actions.append(f"commented out {line} in {fstab.PATH}")
        self.warnings.append(f"The line for {line} in {fstab.PATH} was written by hand, and becomes a comment.")

    def diff(self) -> list[dict[str, str]]:
        """Only the lines that differ, since other lines of fstab can hold passwords."""
        before, after = self.fstab_before.splitlines(keepends=True), self.fstab.splitlines(keepends=True)
        lines = {
            "before_header": str(fstab.PATH),
            "after_header": str(fstab.PATH),
            "before": "".join(line for line in before if line not in after),
            "after": "".join(line for line in after if line not in before),
        }
        return [lines, {"prepared": "\n".join(self.actions)}] if self.changed else []
