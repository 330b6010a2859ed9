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
    description:
      - The volumes. Each entry is a dict with the volume's C(id).
      - To mount, it has C(mount), and may have C(fstype), C(mount_options), C(mkfs_options), C(format),
        C(hide_existing), C(owner), C(group) and C(mode), as in an entry of the role C(provision); and C(min_size), the
        GiB to wait for.
      - To unmount, the id alone will do. A disk that isn't there is an error, because it may be mounted on another
        host, unless the entry has C(missing_ok=true).
    type: list
    elements: raw
    required: true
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
    type: raw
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

from ..module_utils._guest import module as guest
from ..module_utils._guest import mounting, options
from ..module_utils._guest.outcome import Outcome
from ..module_utils._guest.system import locked
from ..module_utils._guest.unmounting import unmount_all


def release(module: AnsibleModule, outcome: Outcome) -> dict[str, Any]:
    volumes = [volume for volume in guest.volumes(module, {"missing_ok"}) if volume["id"]]
    must_be_present = {volume["id"]: not options.flag(volume.get("missing_ok"), "missing_ok") for volume in volumes}
    guest.require_root()
    with locked("mount"):
        unmount_all(must_be_present, outcome)
    return {"actions": outcome.actions}


def mount(module: AnsibleModule, outcome: Outcome) -> dict[str, Any]:
    requests = [
        mounting.Request(
            volume["id"] or mounting.NEW_VOLUME,
            options.mount_wish(volume),
            options.whole_number(volume.get("min_size"), "min_size"),
        )
        for volume in guest.volumes(module, {"min_size", *options.MOUNT_KEYS})
    ]
    guest.require_root()
    with locked("mount"):
        if module.params["state"] == "mountable":
            mounting.check(requests, outcome)
            return {"actions": []}
        return {"devices": mounting.mount_all(requests, guest.timeout(module), outcome), "actions": outcome.actions}


def main() -> None:
    argument_spec = {
        "volumes": {"type": "list", "elements": "raw", "required": True},
        "state": {"type": "str", "choices": ["mounted", "mountable", "released"], "default": "mounted"},
        "timeout": {"type": "raw", "default": 60},
    }
    module = AnsibleModule(argument_spec, supports_check_mode=True)
    guest.run(module, release if module.params["state"] == "released" else mount)


if __name__ == "__main__":
    main()
