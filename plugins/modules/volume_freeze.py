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
    LUKS included, and holds back their writers. It freezes all of them or none.
  - A process that stays on the host thaws them after O(timeout), whatever becomes of the controller.
  - It refuses to freeze a filesystem that a login needs to write to, such as C(/), C(/tmp) or C(/var/log).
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
    description: The ids of the volumes to freeze.
    type: list
    elements: str
  timeout:
    description: After how many seconds the host thaws by itself.
    type: raw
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
token:
  description: What O(state=thawed) needs. Empty if there was nothing to freeze, and in check mode.
  returned: success, when O(state=frozen)
  type: str
held:
  description: Whether every filesystem stayed frozen until this task.
  returned: success, when O(state=thawed)
  type: bool
failures:
  description: What went wrong, with C(msg), C(volume_id) and a stable C(code), such as V(cannot_freeze).
  returned: failure
  type: list
  elements: dict
"""

import os
import re
import tempfile
from pathlib import Path
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._guest import freezing, options
from ..module_utils._guest import module as guest
from ..module_utils._guest.outcome import Outcome


def freeze(module: AnsibleModule, outcome: Outcome) -> dict[str, Any]:
    volume_ids = [volume["id"] for volume in guest.volumes(module) if volume["id"]]
    timeout = guest.timeout(module, least=1)
    guest.require_root()
    homes = [str(Path(f"~{user}").expanduser()) for user in ("root", os.environ.get("SUDO_USER", "root"))]
    mounts = freezing.mount_points_of(volume_ids, [*homes, tempfile.gettempdir()])
    token = freezing.freeze(mounts, timeout) if mounts and not module.check_mode else ""
    outcome.actions += [f"freeze {mount}" for mount in mounts]
    return {"mounts": mounts, "token": token}


def thaw(module: AnsibleModule, outcome: Outcome) -> dict[str, Any]:
    token = module.params["token"].strip()
    if not re.fullmatch("[0-9a-f]*", token):
        raise options.invalid("token must be what the task that froze the filesystems returned.")
    if not token or module.check_mode:
        return {"held": True}
    guest.require_root()
    has_held = freezing.thaw(token)
    if has_held:
        outcome.actions.append("thaw")
    return {"held": has_held}


def main() -> None:
    argument_spec = {
        "state": {"type": "str", "choices": ["frozen", "thawed"], "default": "frozen"},
        "volumes": {"type": "list", "elements": "str"},
        "timeout": {"type": "raw", "default": 60},
        "token": {"type": "str", "no_log": False},
    }
    required_if = [("state", "frozen", ["volumes"]), ("state", "thawed", ["token"])]
    module = AnsibleModule(argument_spec, required_if=required_if, supports_check_mode=True)
    guest.run(module, freeze if module.params["state"] == "frozen" else thaw)


if __name__ == "__main__":
    main()
