#!/usr/bin/python
# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: volume_freeze
short_description: Freeze and thaw the filesystems on OpenStack volumes inside a Linux server
version_added: 0.1.0
author: The stowage.openstack maintainers (!UNKNOWN)
description:
  - The guest's half of the role C(snapshot). It flushes the filesystems on the volumes, those on partitions, LVM or
    LUKS included, and pauses all writes to them. It freezes all the filesystems or none.
  - A process that stays on the host thaws them after O(timeout), even if the controller dies. A
    filesystem whose flush stalls doesn't hold up the thaw of the others.
  - It refuses to freeze a filesystem that an ssh session writes to, such as C(/), C(/tmp) or C(/var/log).
  - Runs in the server, as root. It needs Python 3.9 or later.
attributes:
  check_mode:
    description: Can run in check mode.
    support: full
  diff_mode:
    description: Reports what it changes.
    support: full
options:
  state:
    description: Whether to freeze O(volumes), or to end the freeze that returned O(token).
    type: str
    choices: [frozen, thawed]
    default: frozen
  volumes:
    description: The volumes to freeze. An entry that is text stands for its O(volumes[].id).
    type: list
    elements: dict
    suboptions:
      id:
        description: The volume's id. In check mode it may be null, for a volume that is yet to be made.
        type: str
      name:
        description: What messages call the volume.
        type: str
  timeout:
    description: After how many seconds the host thaws by itself.
    type: int
    default: 60
  token:
    description: The RV(token) of the freeze to end.
    type: str
"""

EXAMPLES = r"""
- name: Look up the host's volumes
  stowage.openstack.volume_info:
    server: db1
  delegate_to: localhost
  register: found

- name: Freeze their filesystems
  stowage.openstack.volume_freeze:
    volumes: "{{ found.volumes | map(attribute='id') }}"
    timeout: 30
  become: true
  register: freeze

- name: Thaw them, and fail if the host had to do so first
  stowage.openstack.volume_freeze:
    state: thawed
    token: "{{ freeze.token }}"
  become: true
  register: thaw
  failed_when: not thaw.held
"""

RETURN = r"""
mounts:
  description: Where the frozen filesystems are mounted.
  returned: success, when O(state=frozen)
  type: list
  elements: str
unmounted:
  description: The ids of the volumes that have no mounted filesystem.
  returned: success, when O(state=frozen)
  type: list
  elements: str
token:
  description: What O(state=thawed) needs. Empty if there was nothing to freeze, and in check mode.
  returned: success, when O(state=frozen)
  type: str
held:
  description: Whether every filesystem stayed frozen until this task.
  returned: success, when O(state=thawed)
  type: bool
ended_by:
  description:
    - What ended the freeze. V(task) is this task, and V(timeout) the host after O(timeout).
    - If another program did, it is V(agent) on a host that runs QEMU's guest agent, and else V(other).
  returned: success, when O(state=thawed)
  type: str
failures:
  description: What went wrong, with C(msg), C(volume_id) and a stable C(code), such as V(cannot_freeze).
  returned: failure
  type: list
  elements: dict
"""

import os
import tempfile
from pathlib import Path
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._guest import freezing
from ..module_utils._guest.module import require_root, run_and_exit
from ..module_utils._guest.mounts import read_mounts
from ..module_utils._guest.outcome import Outcome
from ..module_utils._guest.request import request_from
from ..module_utils._guest.specs import VOLUME_FREEZE
from ..module_utils._options import rules_of


def freeze(outcome: Outcome) -> dict[str, Any]:
    options = outcome.module.params
    requests = [request_from(volume) for volume in options["volumes"] if volume["id"]]
    require_root()
    homes = [str(Path(f"~{user}").expanduser()) for user in ("root", os.environ.get("SUDO_USER", "root"))]
    needed = freezing.paths_needed_to_thaw([*homes, tempfile.gettempdir()])
    devices, all_mounts = freezing.devices_of(requests), read_mounts()
    mounts = freezing.choose_mount_points({name for names in devices.values() for name in names}, all_mounts, needed)
    token = freezing.freeze(mounts, options["timeout"]) if mounts and not outcome.check_mode else ""
    outcome.actions += [f"froze {mount}" for mount in mounts]
    mounted = {mount.device for mount in all_mounts}
    unmounted = [request.id for request in requests if not devices[request] & mounted]
    return {"mounts": mounts, "unmounted": unmounted, "token": token}


def thaw(outcome: Outcome) -> dict[str, Any]:
    token = outcome.module.params["token"]
    if not token or outcome.check_mode:
        return {"held": True, "ended_by": freezing.TASK}
    require_root()
    ended_by = freezing.thaw(token)
    if ended_by == freezing.TASK:
        outcome.actions.append("thawed")
    return {"held": ended_by == freezing.TASK, "ended_by": ended_by}


def main() -> None:
    module = AnsibleModule(VOLUME_FREEZE["options"], **rules_of(VOLUME_FREEZE), supports_check_mode=True)
    if module.params["state"] == "frozen":
        run_and_exit(module, "freeze the filesystems", freeze)
    else:
        run_and_exit(module, "thaw the filesystems", thaw)


if __name__ == "__main__":
    main()
