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
  - It never formats a disk that has any signature or that it failed to read.
  - It can't tell that a volume is attached to other servers too. The role C(provision) checks that.
  - Runs in the server, as root. It needs Python 3.9 or later, udev, util-linux, and e2fsprogs or xfsprogs.
attributes:
  check_mode:
    description: Can run in check mode.
    support: full
    details: A missing disk, owner or program, or a busy mount, gives a warning, since an earlier task may see to it.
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
      mount:
        description: The directory. It is required, except with O(state=released).
        type: str
      fstype:
        description: The filesystem. By default a blank disk gets ext4, and another keeps what it has.
        type: str
        choices: [ext4, xfs]
      mount_options:
        description: A list, or text with commas. A change remounts.
        type: raw
      mkfs_options:
        description: A list, or text as on a command line.
        type: raw
      format:
        description:
          - Which disk may be formatted. V(blank), the default, needs no signature, and zeros in the first and last MiB.
          - V(no_signature) suits encrypted volumes, which read as noise. Yes stands for V(blank), and no for V(never).
        type: str
        choices: [blank, no_signature, never]
      hide_existing:
        description: Mount over files.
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
        description: With O(state=released), accept that the disk isn't here. It may then be mounted on another host.
        type: bool
  state:
    description:
      - V(mounted) formats a blank disk, mounts it now and at boot, grows its filesystem to fill it, and sets the owner
        and mode of its top directory.
      - V(mountable) changes nothing, and fails if V(mounted) can be seen to fail. The disks needn't be attached.
      - V(released) unmounts every filesystem of the disks, makes sure that nothing holds them, and removes their lines
        from C(/etc/fstab).
    type: str
    choices: [mounted, mountable, released]
    default: mounted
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
    - One entry for each of O(volumes), in that order, as M(stowage.openstack.volume_device_info) returns it, with
      C(mount) and C(fstype) added.
  returned: success, when O(state=mounted)
  type: list
  elements: dict
actions:
  description: What was done, in order.
  returned: always
  type: list
  elements: str
  sample: [grow /var/lib/pgsql]
failures:
  description: What went wrong, with C(msg), C(volume_id) and a stable C(code), such as V(busy) or V(holds_other_data).
  returned: failure
  type: list
  elements: dict
"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._errors import invalid
from ..module_utils._guest import mounting
from ..module_utils._guest.module import require_root, run_and_exit
from ..module_utils._guest.outcome import Outcome
from ..module_utils._guest.specs import VOLUME_MOUNT
from ..module_utils._guest.system import locked
from ..module_utils._guest.unmounting import unmount_all
from ..module_utils._guest.wish import wish_from


def release(outcome: Outcome) -> dict[str, Any]:
    volumes = outcome.module.params["volumes"]
    require_root()
    with locked("mount"):
        unmount_all({volume["id"]: not volume["missing_ok"] for volume in volumes if volume["id"]}, outcome)
    return {"actions": outcome.actions}


def mount(outcome: Outcome) -> dict[str, Any]:
    options = outcome.module.params
    requests = []
    for place, volume in enumerate(options["volumes"]):
        if volume["mount"] is None:
            raise invalid(f"`volumes[{place}].mount` is missing", "add the directory to the entry")
        requests.append(mounting.Request(volume["id"] or mounting.NEW_VOLUME, wish_from(volume), volume["min_size"]))
    require_root()
    with locked("mount"):
        if options["state"] == "mountable":
            mounting.check(requests, outcome)
            return {"actions": []}
        return {"devices": mounting.mount_all(requests, options["timeout"], outcome), "actions": outcome.actions}


def main() -> None:
    module = AnsibleModule(VOLUME_MOUNT["options"], supports_check_mode=True)
    if module.params["state"] == "released":
        run_and_exit(module, "release the volumes", release)
    else:
        run_and_exit(module, "mount the volumes", mount)


if __name__ == "__main__":
    main()
