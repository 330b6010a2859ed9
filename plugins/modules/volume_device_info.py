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
  - Also tells what each disk holds and how it is mounted. Run it as root to get all of that.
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
    description: The volumes. An entry that is text stands for its O(volumes[].id).
    type: list
    elements: dict
    required: true
    suboptions:
      id:
        description: The volume's id. In check mode it may be null, for a volume that is yet to be made.
        type: str
      name:
        description: What messages call the volume.
        type: str
      min_size:
        description: This volume's own O(min_size).
        type: raw
      missing_ok:
        description: If the disk isn't here, don't wait for it, and return an entry of nulls.
        type: bool
  min_size:
    description: Wait until each disk has this size, in GiB or with a binary unit such as V(2T). Use it after a grow.
    type: raw
  timeout:
    description: How many seconds to wait for all the disks.
    type: int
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
    holds:
      description:
        - The signatures on the disk and in its partitions, or the traces of data where it has none.
        - It is empty if the disk is blank or can't be read, and without root.
      type: list
      elements: str
      sample: [PMBR, gpt, ext4 in partition 1]
    mount:
      description:
        - Where the disk is mounted, also through a partition, LVM or LUKS. Of several places, it is the main one.
        - It is V(swap) for swap, and null if the disk isn't in use.
      type: str
    fstype:
      description: The type of that mount, or V(swap).
      type: str
    mount_options:
      description: The options of its line in C(/etc/fstab), or else of the mount, less those that every line gets.
      type: list
      elements: str
    entry:
      description:
        - The keys with which M(stowage.openstack.volume_mount) would keep the volume as it is.
        - It is empty for a disk that isn't in use, that has several filesystems in use, or that can only be raw.
      type: dict
      sample: {mount: /srv, fstype: xfs}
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

from ..module_utils._guest.discovery import describe_device, wait_for_disks
from ..module_utils._guest.disks import disk_of, read_disks
from ..module_utils._guest.host import read_host
from ..module_utils._guest.inspection import describe_use
from ..module_utils._guest.module import run_and_exit
from ..module_utils._guest.outcome import Outcome
from ..module_utils._guest.request import request_from
from ..module_utils._guest.specs import VOLUME_DEVICE_INFO


def find_devices(outcome: Outcome) -> dict[str, Any]:
    module = outcome.module
    requests = [request_from(volume) for volume in module.params["volumes"]]
    if outcome.check_mode:
        disks = read_disks()
        found = [disk_of(request, disks) for request in requests]
    else:
        found = wait_for_disks(requests, module.params["timeout"])
    host = read_host(module)
    devices = []
    for request, disk in zip(requests, found):
        if disk is None and not request.missing_ok:
            outcome.warnings.append(f"The disk of {request} isn't attached yet.")
        devices.append(describe_device(request.known_id, disk) | describe_use(module, request, disk, host))
    return {"devices": devices}


def main() -> None:
    run_and_exit(AnsibleModule(VOLUME_DEVICE_INFO["options"], supports_check_mode=True), "find the disks", find_devices)


if __name__ == "__main__":
    main()
