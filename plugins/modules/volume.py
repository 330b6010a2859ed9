#!/usr/bin/python
# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: volume
short_description: Create, grow, retype, update and delete volumes
version_added: 0.1.0
author: The stowage.openstack maintainers (!UNKNOWN)
description:
  - Manages one Cinder volume, or a list of volumes in parallel.
  - Creates only one volume for a name, even if a reply is lost or several hosts create that name at once.
  - An option that you leave out changes nothing. An option that you give is applied, or the task fails. The sources
    and O(scheduler_hints) are used only at creation.
extends_documentation_fragment:
  - stowage.openstack.cloud
  - stowage.openstack.volumes.volume
seealso:
  - module: stowage.openstack.server_volume
  - module: stowage.openstack.volume_info
"""

EXAMPLES = r"""
- name: Create a volume
  stowage.openstack.volume:
    name: db1-data
    size: 100
    volume_type: fast
    metadata: {team: billing}

- name: Grow it, and protect it from deletion
  stowage.openstack.volume:
    name: db1-data
    size: 150
    is_protected: true

- name: Create several at once
  stowage.openstack.volume:
    volume_type: fast
    volumes:
      - {name: db1-log, size: 20}
      - {name: db1-copy, source_volume: db1-data}
      - {name: db1-root, size: 10, image: cirros}
      - {name: shared, size: 10, volume_type: multiattach}

- name: Delete two, with their snapshots
  stowage.openstack.volume:
    state: absent
    cascade: true
    volumes: [db1-log, db1-copy]
"""

RETURN = r"""
volume:
  description: The volume, with all the keys that openstacksdk gives it. In check mode a new one has no id.
  returned: for O(name) with O(state=present)
  type: dict
  contains:
    id:
      description: Its id.
      type: str
    name:
      description: Its name.
      type: str
    status:
      description: Its state, such as V(available) or V(in-use).
      type: str
    size:
      description: Its size in GiB.
      type: int
    volume_type:
      description: Its type's name.
      type: str
    metadata:
      description: Its metadata.
      type: dict
    attachments:
      description: Cinder's entry for each server that has it, with C(server_id) and C(device).
      type: list
      elements: dict
    is_bootable:
      description: Whether servers may boot from it.
      type: bool
    is_multiattach:
      description: Whether several servers may have it at once.
      type: bool
volumes:
  description: As RV(volume), in the order of the input, with null for a missing volume. Empty if all are missing.
  returned: unless the options are invalid
  type: list
  elements: dict
outcomes:
  description:
    - For each entry its C(item), C(changed), C(ids), the failure's C(code), and its C(outcome).
    - That is V(ok), V(changed), V(failed), or V(not_tried) when another entry failed the check.
  returned: for a list
  type: list
  elements: dict
"""

from ..module_utils._module import run_module
from ..module_utils._operations.volume.module import OPERATION


def main() -> None:
    run_module(OPERATION)


if __name__ == "__main__":
    main()
