#!/usr/bin/python
# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: volume_device_info
short_description: Find the disks of OpenStack volumes inside a Linux server
version_added: 0.1.0
author: The stowage.openstack maintainers (!UNKNOWN)
description:
  - Finds each volume's disk by its serial number or WWN, on virtio-blk, virtio-scsi or a bus that shows the volume's id
    as a WWN. The device name that Nova reports is a guess, and is never used.
  - Waits for the disk to appear, get its link in C(/dev/disk/by-id) and show its size. As root, it also makes the
    kernel rescan.
  - Fails, listing the disks that it saw, when no disk matches or more than one does.
  - Runs in the server. It needs Python 3.9 or later there, but no SDK and no credentials.
attributes:
  check_mode:
    description: Can run in check mode.
    support: full
    details: It doesn't wait. A disk that isn't there yet gives a warning, and an entry of nulls.
  diff_mode:
    description: Reports what it changes.
    support: N/A
    details: It changes nothing.
options:
  volumes:
    description:
      - The volumes' ids.
      - An entry may also be a dict with C(id) and a C(min_size) of its own.
    type: list
    elements: raw
    required: true
  min_size:
    description: Wait until each disk has at least this many GiB. Use it after growing a volume.
    type: raw
  timeout:
    description: How many seconds to wait for all the disks.
    type: raw
    default: 60
seealso:
  - module: stowage.openstack.server_volume
  - module: stowage.openstack.volume_mount
"""

EXAMPLES = r"""
- name: Create a volume
  stowage.openstack.volume:
    name: db1-raw
    size: 1
  delegate_to: localhost
  register: created

- name: Attach it
  stowage.openstack.server_volume:
    server: db1
    volume: "{{ created.volume.id }}"
  delegate_to: localhost

- name: Find its disk
  stowage.openstack.volume_device_info:
    volumes: ["{{ created.volume.id }}"]
    min_size: "{{ created.volume.size }}"
  register: found

- name: Show the path that survives a reboot
  ansible.builtin.debug:
    var: found.devices[0].path
"""

RETURN = r"""
devices:
  description: One entry for each of O(volumes), in that order.
  returned: success
  type: list
  elements: dict
  contains:
    volume_id:
      description: The volume's id.
      type: str
    path:
      description: The disk's stable path. Use this one.
      type: str
      sample: /dev/disk/by-id/virtio-6f1c2d3e-8a4b-4c5d-9
    device:
      description: The kernel's name for the disk, which can change at a reboot.
      type: str
      sample: /dev/vdb
    size:
      description: The disk's size, to the nearest GiB.
      type: int
    size_bytes:
      description: The disk's size in bytes.
      type: int
failures:
  description:
    - What went wrong, with C(msg), C(volume_id) and C(code).
    - The codes are V(disk_not_found), V(ambiguous_disk), V(disk_too_small), V(no_stable_path) and V(invalid_option).
  returned: failure
  type: list
  elements: dict
"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._guest import module as guest
from ..module_utils._guest.discovery import describe_device, wait_for_disks
from ..module_utils._guest.disks import disk_of, read_disks
from ..module_utils._guest.options import whole_number
from ..module_utils._guest.outcome import Outcome


def find_devices(module: AnsibleModule, outcome: Outcome) -> dict[str, Any]:
    volumes = guest.volumes(module, {"min_size"})
    min_size = whole_number(module.params["min_size"], "min_size")
    min_sizes = {volume["id"]: whole_number(volume.get("min_size"), "min_size") or min_size for volume in volumes}
    if module.check_mode:
        disks = read_disks()
        found = {key: disk for key in min_sizes if key and (disk := disk_of(key, disks))}
        outcome.warnings += [f"Volume {key or 'to be made'} has no disk here yet." for key in min_sizes - found.keys()]
    else:
        found = wait_for_disks(min_sizes, guest.timeout(module))
    return {"devices": [describe_device(volume["id"], found.get(volume["id"])) for volume in volumes]}


def main() -> None:
    argument_spec = {
        "volumes": {"type": "list", "elements": "raw", "required": True},
        "min_size": {"type": "raw"},
        "timeout": {"type": "raw", "default": 60},
    }
    guest.run(AnsibleModule(argument_spec, supports_check_mode=True), find_devices)


if __name__ == "__main__":
    main()
