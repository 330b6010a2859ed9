# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The line of fstab that this collection writes for a volume. Its form is all that tells it from a person's."""

from __future__ import annotations

from collections.abc import Sequence

from . import fstab
from .fstab import Line
from .wish import SWAP

ADOPTED = "x-stowage.adopted"  # marks a line that has options which a person chose
_DEVICE_TIMEOUT = "x-systemd.device-timeout"
_USUAL_TIMEOUT = f"{_DEVICE_TIMEOUT}=30s"
_BEFORE_SERVICES = "x-systemd.before=local-fs.target"
_NOT_CHOSEN = frozenset({"defaults", "sw", "nofail", "nouuid", _USUAL_TIMEOUT, _BEFORE_SERVICES, ADOPTED})


def with_boot_options(chosen: Sequence[str], fstype: str) -> tuple[str, ...]:
    options = [*chosen, "nofail"]
    if fstype == "xfs":
        options.append("nouuid")  # a clone has its source's UUID, and XFS would refuse to mount both
    if not any(option.startswith(f"{_DEVICE_TIMEOUT}=") for option in options):
        options.append(_USUAL_TIMEOUT)
    if fstype != SWAP and not {"_netdev", "noauto"} & set(options):
        options.append(_BEFORE_SERVICES)  # with nofail alone, services may start before the mount
    return tuple(dict.fromkeys(options))


def chosen_options(options: Sequence[str]) -> tuple[str, ...]:
    """Without those that every line gets."""
    return tuple(option for option in options if option not in _NOT_CHOSEN)


def text_of(source: str, directory: str, fstype: str, options: Sequence[str]) -> str:
    check_order = "0" if fstype in ("xfs", SWAP) else "2"
    return fstab.line_of([source, directory, fstype, ",".join(options), "0", check_order])


def is_ours(line: Line) -> bool:
    """Whether the line says nothing that the volume's entry couldn't say again."""
    return (
        line.source.startswith("/dev/disk/by-id/")
        and set(line.options) == set(with_boot_options(chosen_options(line.options), line.fstype))
        and line.text == text_of(line.source, line.directory, line.fstype, line.options)
    )
