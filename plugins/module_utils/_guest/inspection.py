# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Describing how a host uses a volume's disk, and the entry that would keep it so."""

from __future__ import annotations

import os
from contextlib import suppress
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from .._errors import Failure
from .._options import Validator, suboptions
from . import growing, own_line, seal
from .disks import Disk
from .filesystems import MOUNTABLE
from .fstab import Line
from .host import Host
from .line_plan import Place
from .mount_checks import content_of
from .mounts import Mount, mount_at
from .request import Request
from .usage import layers_on
from .wish import FILESYSTEMS, FOREIGN_OPTIONS, MOUNT, SWAP


def describe_use(module: AnsibleModule, request: Request, disk: Disk | None, host: Host) -> dict[str, Any]:
    """The keys that `volume_device_info` adds to a device."""
    described: dict[str, Any] = {"holds": [], "mount": None, "fstype": None, "mount_options": None, "entry": {}}
    if disk is None:
        return described
    if os.geteuid() == 0:
        with suppress(Failure):  # a disk that can't be read is still found
            described["holds"] = content_of(module, disk).as_holds()
    uses = host.uses_of([*disk.names.values(), *layers_on(disk.name)])
    if not uses:
        return described
    lines = {use: _line_of(use, request, disk, host) for use in uses}
    main = min(uses, key=lambda use: (use.target != "/", use.fstype == SWAP, not use.is_whole, lines[use] is None))
    line = lines[main]
    options = list(own_line.chosen_options(line.options if line else main.options))
    described |= {
        "mount": SWAP if main.fstype == SWAP else main.target,
        "fstype": main.fstype,
        "mount_options": options,
    }
    # An entry has one mount, so a volume with several filesystems in use stays raw. A root volume never moves.
    if main.target == "/" or len({use.device for use in uses}) == 1:
        with suppress(Failure):  # such as a directory whose name no entry can have
            entry = _entry(module, main, disk, host, options, line)
            described["entry"] = Validator().tidy(suboptions(MOUNT), entry)
    return described


def _line_of(use: Mount, request: Request, disk: Disk, host: Host) -> Line | None:
    for line in host.lines:
        number = host.fits(line, request.id, disk)
        fits = use.device in host.devices_of(line) or (number is not None and number == disk.number_of(use.device))
        if fits and line.directory == use.target:
            return line
    return None


def _entry(
    module: AnsibleModule, use: Mount, disk: Disk, host: Host, options: list[str], line: Line | None
) -> dict[str, Any]:
    number, is_swap = disk.number_of(use.device), use.fstype == SWAP
    is_in_sight = is_swap or (use.is_whole and mount_at(use.target, host.mounts) == use)
    if number is None or use.fstype not in (*MOUNTABLE, SWAP) or not is_in_sight:
        return {}
    entry: dict[str, Any] = {} if is_swap else {"mount": use.target}
    if use.target != "/":
        entry |= {
            "fstype": use.fstype if use.fstype in (*FILESYSTEMS, SWAP) else None,
            "partition": number if len(disk.partitions) > 1 else None,
            "mount_options": [option for option in options if option not in FOREIGN_OPTIONS] or None,
        }
        if line is None or line.is_needed_at_boot or not (is_swap or _is_closed_to_writes(use.target)):
            entry["leave_as_found"] = True
    if os.geteuid() != 0:
        return entry
    room = growing.room_for(module, disk, number, None)
    if growing.is_short_of(module, room, Place(disk, number, "", use.fstype), use.target):
        entry["grow_filesystem"] = False
    return entry


def _is_closed_to_writes(mount_point: str) -> bool:
    try:
        return not seal.takes_writes(mount_point)
    except OSError:
        return False
