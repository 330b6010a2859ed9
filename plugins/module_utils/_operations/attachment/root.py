# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Telling a server's root volume, which Nova never detaches. Nova names the root device only to an operator."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

from ..._cloud.records import Server, Volume

_FIRST_DISK = re.compile(r"/dev/(x?v|s|h)da")
_ROOT_DEVICE = "OS-EXT-SRV-ATTR:root_device_name"


def may_be_root(server: Server, volume: Volume) -> bool:
    """Whether it is worth asking Nova for the server's devices. A root's bootable flag can be cleared."""
    device = volume.attachments.get(server.id, {}).get("device") or ""
    is_sole_disk = _boots_from_a_volume(server) and len(server.volumes) == 1
    return volume.is_bootable or is_sole_disk or bool(_FIRST_DISK.fullmatch(device))


def devices_in_cinder(server: Server, volumes: Iterable[Volume]) -> dict[str, str]:
    """For `is_root`, where a guess will do and saves a request. A volume that isn't given has a blank name."""
    known = {volume.id: volume.attachments.get(server.id, {}).get("device") or "" for volume in volumes}
    return dict.fromkeys(server.volumes, "") | known


def is_root(server: Server, volume: Volume, devices: Mapping[str, str]) -> bool:
    """`devices` has the device name of each of the server's volumes."""
    if volume.id not in devices:
        return False
    if root_device := server.json.get(_ROOT_DEVICE):
        return bool(devices[volume.id] == root_device)
    first_disks = [volume_id for volume_id, device in devices.items() if _FIRST_DISK.fullmatch(device)]
    return _boots_from_a_volume(server) and [volume.id] in (list(devices), first_disks)


def looks_like_root(server: Server, volume: Volume, devices: Mapping[str, str]) -> bool:
    """For a server with disks on several buses, or one that names an image although it boots from a volume."""
    device = devices.get(volume.id)
    if not device or not volume.is_bootable or server.json.get(_ROOT_DEVICE):
        return False
    return bool(_FIRST_DISK.fullmatch(device)) or (_boots_from_a_volume(server) and device == min(devices.values()))


def _boots_from_a_volume(server: Server) -> bool:
    return server.json.get("image") == ""
