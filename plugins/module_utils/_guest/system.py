# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Commands and locks on the guest."""

from __future__ import annotations

import fcntl
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from shutil import which

from .errors import GuestError

RUNTIME_DIRECTORY = Path("/run/stowage")


def find_program(name: str) -> str:
    # sudo often leaves the administrator's directories out of PATH.
    found = which(name, path=os.pathsep.join([*os.get_exec_path(), "/usr/sbin", "/sbin"]))
    if found is None:
        raise GuestError("missing_program", f"The program {name} is not on this host; install the package that has it.")
    return found


def run(program: str, *arguments: str) -> str:
    """Return the output of a command that must succeed."""
    done = subprocess.run(
        [find_program(program), *arguments],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        errors="replace",
        env={**os.environ, "LC_ALL": "C"},
    )
    if done.returncode != 0:
        reason = " ".join((done.stderr or done.stdout).split()).rstrip(".") or f"exit status {done.returncode}"
        raise GuestError("command_failed", f"`{' '.join([program, *arguments])}` failed: {reason}.")
    return done.stdout


@contextmanager
def locked(name: str) -> Iterator[None]:
    """Keep out every other run on this host that asks for the same name."""
    RUNTIME_DIRECTORY.mkdir(mode=0o700, exist_ok=True)
    with (RUNTIME_DIRECTORY / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
