# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Growing the last partition of a disk while its filesystem is in use."""

from __future__ import annotations

import fcntl
import re
from dataclasses import dataclass
from pathlib import Path

from ansible.module_utils.basic import AnsibleModule

from .system import run_program

MOST_SECTORS_OF_MBR = 2**32
_FIRST_LOGICAL = 5


@dataclass(frozen=True)
class Table:
    is_mbr: bool
    extended: int | None  # the partition of an MBR that holds the logical ones


def read_table(module: AnsibleModule, path: str) -> Table:
    dump = run_program(module, "sfdisk", "--dump", path)
    extended = re.search(r"(?m)(\d+) *: start=.*type= *(5|f|85)(,|$)", dump)
    return Table("label: dos" in dump.splitlines(), int(extended[1]) if extended else None)


def grow_in_table(module: AnsibleModule, path: str, number: int) -> None:
    """Only the partition's end changes. sfdisk moves a GPT's spare copy to the new end of the disk by itself."""
    table = read_table(module, path)
    numbers = [table.extended, number] if table.extended and number >= _FIRST_LOGICAL else [number]
    # The kernel can't read the table of a disk in use again, so sfdisk must neither test that nor ask for it.
    options = ("--no-reread", "--no-tell-kernel", "--wipe", "never", "--wipe-partitions", "never")
    for each in numbers:
        run_program(module, "sfdisk", *options, "-N", str(each), path, stdin=", +")


def grow(module: AnsibleModule, path: str, number: int) -> None:
    with Path(path).open("rb") as disk:
        fcntl.flock(disk, fcntl.LOCK_EX)  # udev leaves a locked disk alone
        grow_in_table(module, path, number)
        run_program(module, "partx", "--update", "--nr", str(number), path)
