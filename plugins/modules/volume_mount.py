#!/usr/bin/python
# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: volume_mount
short_description: Format, mount, grow and unmount OpenStack volumes inside a Linux server
version_added: 0.1.0
author: The stowage.openstack maintainers (!UNKNOWN)
description:
  - The guest's half of the roles C(provision), C(release) and C(move). It finds disks as
    M(stowage.openstack.volume_device_info) does, and checks the whole list before it changes anything.
  - It never formats a disk that has any signature, shows signs of an earlier filesystem, or can't be read.
  - It takes over mounts that were made by hand, and keeps their options.
  - It can't tell that a volume is attached to other servers too. The role C(provision) checks that.
  - Runs in the server, as root. It needs Python 3.9 or later, udev, util-linux, and e2fsprogs or xfsprogs.
attributes:
  check_mode:
    description: Can run in check mode.
    support: full
    details: A missing disk, owner or program, or a busy mount, gives a warning. See O(strict).
  diff_mode:
    description: Reports what it changes.
    support: full
options:
  volumes:
    description: The volumes. An entry that is text stands for its O(volumes[].id), which is enough to release it.
    type: list
    elements: dict
    required: true
    suboptions:
      id:
        description: The volume's id. In check mode it may be null, for a volume that is yet to be made.
        type: str
      name:
        description: What messages and RV(actions) call the volume.
        type: str
      mount:
        description:
          - The directory. Without it, and unless it is swap, the volume stays raw and its disk is only waited for.
          - V(/) is for the root volume, which is only ever grown. Its other keys are ignored.
          - With O(state=released), it picks the volume's line in C(/etc/fstab) when a clone has the same UUID.
        type: str
      fstype:
        description: The filesystem. By default a blank disk gets ext4, and another keeps what it has.
        type: str
        choices: [ext4, xfs, swap]
      partition:
        description: The number of the partition to mount. It is needed only if several hold data.
        type: int
      mount_options:
        description:
          - A list, or text with commas. A change remounts. Without this key the options stay as they are.
          - They replace the options that this module set before, so V(defaults) clears those. Options that a person
            set stay.
        type: raw
      mkfs_options:
        description: A list, or text as on a command line.
        type: raw
      format:
        description:
          - Which disk may be formatted. V(blank), the default, needs no signature, and zeros wherever it looks.
          - V(no_signature) also formats data of no known kind. Yes stands for V(blank), and no for V(never).
        type: str
        choices: [blank, no_signature, never]
      hide_existing:
        description: Mount over files.
        type: bool
      leave_as_found:
        description: If the volume is mounted already, add no line to C(/etc/fstab), no C(nofail) and no seal.
        type: bool
      seal_mount_point:
        description: Make the directory immutable while the volume isn't mounted on it. It is on by default.
        type: bool
      grow_filesystem:
        description: Grow the filesystem, and its partition, to fill the disk. It is on by default.
        type: bool
      owner:
        description: The name or number of the user who owns the filesystem's top directory.
        type: str
      group:
        description: The name or number of that directory's group.
        type: str
      mode:
        description: That directory's mode, in octal digits such as V(0750).
        type: raw
      min_size:
        description: The size to wait for, in GiB or with a binary unit such as V(2T).
        type: raw
      missing_ok:
        description: Accept that the disk isn't here. With O(state=released), it may then be mounted on another host.
        type: bool
      has_source:
        description:
          - The volume was made from an image, a snapshot, a backup or another volume, so it is never formatted.
          - It gets a new UUID or label if a line of C(/etc/fstab) for another disk would fit it too.
        type: bool
      is_encrypted:
        description: The volume is encrypted. Unless O(volumes[].format) is set, random bytes then count as blank.
        type: bool
      holds:
        description:
          - What M(stowage.openstack.volume_device_info) saw on the volume, on another host.
          - While the disk isn't here, the checks use this in its place.
        type: list
        elements: str
  state:
    description:
      - V(mounted) formats a blank disk, mounts it now and at boot, grows its filesystem to fill it, and sets the owner
        and mode of its top directory.
      - V(mountable) changes nothing, and fails if V(mounted) can be seen to fail. The disks needn't be attached.
      - V(released) unmounts every filesystem of the disks, makes sure that nothing holds them, unseals their
        directories, and takes their lines out of C(/etc/fstab). A line that a person wrote becomes a comment.
    type: str
    choices: [mounted, mountable, released]
    default: mounted
  strict:
    description:
      - In check mode, fail as a real run would on a busy mount or a missing owner or program.
      - Without it these give a warning, since an earlier task may fix them.
    type: bool
    default: false
  timeout:
    description: How many seconds V(mounted) waits for the disks.
    type: int
    default: 60
"""

EXAMPLES = r"""
- name: Look up a volume that is attached to this host
  stowage.openstack.volume_info:
    name: db1-raw
  delegate_to: localhost
  register: found

- name: Mount it
  stowage.openstack.volume_mount:
    volumes:
      - id: "{{ found.volumes[0].id }}"
        mount: /srv/scratch
        fstype: xfs
  become: true

- name: Make it safe to detach
  stowage.openstack.volume_mount:
    volumes: ["{{ found.volumes[0].id }}"]
    state: released
  become: true
"""

RETURN = r"""
devices:
  description:
    - One entry for each of O(volumes), in that order. It has C(volume_id), C(path), C(device), C(size) and
      C(size_bytes) as in M(stowage.openstack.volume_device_info), and C(mount), C(fstype) and C(partition).
  returned: success, when O(state=mounted)
  type: list
  elements: dict
actions:
  description: What was done, in order. In check mode, what would be.
  returned: always
  type: list
  elements: str
  sample: [formatted db1-data as ext4, mounted db1-data on /srv]
backup_file:
  description: A copy of C(/etc/fstab) as it was before this task.
  returned: when that file was changed
  type: str
  sample: /etc/fstab.stowage-20270102T030000.000000Z
failures:
  description: What went wrong, with C(msg), C(volume_id) and a stable C(code), such as V(busy) or V(holds_other_data).
  returned: failure
  type: list
  elements: dict
"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._errors import invalid
from ..module_utils._guest import mount_checks
from ..module_utils._guest.discovery import wait_for_disks
from ..module_utils._guest.host import read_host
from ..module_utils._guest.module import require_root, run_and_exit
from ..module_utils._guest.mounting import mount_all
from ..module_utils._guest.outcome import Outcome
from ..module_utils._guest.request import request_from
from ..module_utils._guest.specs import VOLUME_MOUNT
from ..module_utils._guest.system import locked
from ..module_utils._guest.unmounting import unmount_all
from ..module_utils._guest.wish import MOUNT, is_wanted_in_guest


def release(outcome: Outcome) -> dict[str, Any]:
    requests = [request_from(volume) for volume in outcome.module.params["volumes"] if volume["id"]]
    require_root()
    with locked("mount"):
        unmount_all(requests, outcome)
    return {"actions": outcome.actions}


def mount(outcome: Outcome) -> dict[str, Any]:
    options = outcome.module.params
    for place, volume in enumerate(options["volumes"]):
        if not is_wanted_in_guest(volume) and (stray := [key for key in MOUNT if volume[key] is not None]):
            cure = f"add the directory to the entry, or leave out `{stray[0]}` to keep the volume raw"
            raise invalid(f"`volumes[{place}].mount` is missing", cure)
    requests = [request_from(volume) for volume in options["volumes"]]
    require_root()
    if options["state"] == "mounted" and not outcome.check_mode:
        wait_for_disks(requests, options["timeout"])
    with locked("mount"):
        if options["state"] == "mountable":
            mount_checks.check([each for each in requests if each.wish.path], read_host(outcome.module), outcome)
            return {"actions": []}
        return {"devices": mount_all(requests, options["timeout"], outcome), "actions": outcome.actions}


def main() -> None:
    module = AnsibleModule(VOLUME_MOUNT["options"], supports_check_mode=True)
    if module.params["state"] == "released":
        run_and_exit(module, "release the volumes", release)
    else:
        run_and_exit(module, "mount the volumes", mount)


if __name__ == "__main__":
    main()
