# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Commands and locks on the guest."""

from __future__ import annotations

import fcntl
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from ansible.module_utils.basic import AnsibleModule

from .._errors import Code, Failure

RUNTIME_DIRECTORY = Path("/run/stowage")


def find_program(module: AnsibleModule, name: str) -> str:
    """ansible-core also looks in the sbin directories, which sudo often leaves out of PATH."""
    found: str | None = module.get_bin_path(name)
    if found is None:
        raise Failure(Code.MISSING_PROGRAM, f"the program {name} is not on this host")
    return found


def run_program(
    module: AnsibleModule, name: str, *arguments: str, stdin: str | None = None, good_statuses: Collection[int] = (0,)
) -> str:
    """Returns the output of a program that must succeed. Its arguments reach it as they are."""
    status, output, errors = module.run_command(
        [find_program(module, name), *arguments],
        data=stdin,
        environ_update={"LC_ALL": "C"},
        errors="replace",
        expand_user_and_vars=False,
        handle_exceptions=False,
    )
    if status not in good_statuses:
        reason = " ".join((errors or output).split()).rstrip(".") or f"exit status {status}"
        raise Failure(Code.COMMAND_FAILED, f"`{' '.join([name, *arguments])}` failed: {reason}")
    return str(output)


@contextmanager
def locked(name: str) -> Iterator[None]:
    """Keep out every other run on this host that asks for the same name."""
    RUNTIME_DIRECTORY.mkdir(mode=0o700, exist_ok=True)
    with (RUNTIME_DIRECTORY / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
