# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Swap areas: which are in use, and turning them on and off."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from ansible.module_utils.basic import AnsibleModule

from .._errors import Failure
from .mount_options import for_the_kernel
from .mounts import read_lines, unescape
from .system import run_program

_KIB = 1024
_TABLE = Path("/proc/swaps")


@dataclass(frozen=True)
class Area:
    path: str
    size: int = 0
    used: int = 0
    priority: int = -1

    @property
    def device(self) -> str:
        """The kernel's name for it. Empty for a swap file."""
        return Path(self.path).name if self.path.startswith("/dev/") else ""

    @property
    def options(self) -> tuple[str, ...]:
        """The kernel numbers the areas that were given no priority from -1 down."""
        return (f"pri={self.priority}",) if self.priority >= 0 else ()


def read_areas() -> list[Area]:
    rows = [re.split(r"[ \t]+", line) for line in read_lines(_TABLE)[1:]] if _TABLE.exists() else []
    return [Area(unescape(row[0]), int(row[2]) * _KIB, int(row[3]) * _KIB, int(row[4])) for row in rows]


def area_on(device: str) -> Area | None:
    return next((area for area in read_areas() if area.device == device), None)


def can_do_without(devices: Collection[str]) -> bool:
    """Whether their pages fit elsewhere. If they don't, swapoff makes the kernel kill processes."""
    areas = read_areas()
    memory = int(re.findall(r"MemAvailable:\s*(\d+)", Path("/proc/meminfo").read_text())[0]) * _KIB
    other_swap = sum(area.size - area.used for area in areas if area.device not in devices)
    return sum(area.used for area in areas if area.device in devices) <= memory + other_swap


def turn_on(module: AnsibleModule, device: str, options: Sequence[str]) -> None:
    try:
        run_program(module, "swapon", "-o", ",".join(for_the_kernel(options)) or "defaults", f"/dev/{device}")
    except Failure:
        if area_on(device) is None:  # or else systemd saw the new area, and was quicker
            raise


def turn_off(module: AnsibleModule, device: str) -> None:
    run_program(module, "swapoff", f"/dev/{device}")


def grow(module: AnsibleModule, device: str, options: Sequence[str]) -> None:
    """An area can't grow, so it is made again. It keeps its UUID and label, which fstab may use."""
    tags = dict(re.findall(r"(?m)^(LABEL|UUID): +(.*)$", run_program(module, "swaplabel", f"/dev/{device}")))
    turn_off(module, device)
    try:
        run_program(module, "mkswap", *(f"--{tag.lower()}={value}" for tag, value in tags.items()), f"/dev/{device}")
    finally:
        turn_on(module, device, options)
