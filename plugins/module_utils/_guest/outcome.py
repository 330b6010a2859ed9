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
from . import fstab


@dataclass
class Outcome:
    module: AnsibleModule
    actions: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    fstab_before: str = ""
    fstab: str = ""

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

    def refuse(self, failure: Failure) -> None:
        """In check mode it only warns, since an earlier task would have acted."""
        if not self.check_mode:
            raise failure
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
            fstab.write(self.module, text)
        self.fstab = text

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
