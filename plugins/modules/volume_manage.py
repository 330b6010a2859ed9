#!/usr/bin/python
# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: volume_manage
short_description: Manage or unmanage a volume that exists on the storage
version_added: 0.2.0
author: The stowage.openstack maintainers (!UNKNOWN)
description:
  - Adds a volume that already exists on the storage to Cinder. It needs the administrator's role.
  - With O(state=absent), Cinder forgets the volume, and its data stays on the storage. It is refused for a volume
    that is attached or protected, or that has snapshots.
  - This module never deletes data.
extends_documentation_fragment:
  - stowage.openstack.cloud
  - stowage.openstack.plain.manage
"""

EXAMPLES = r"""
- name: Note where a volume is
  stowage.openstack.volume:
    name: db1-data
  register: old

- name: Have Cinder forget it, and keep its data
  stowage.openstack.volume_manage:
    name: db1-data
    state: absent

- name: Bring it in again, by its name on the storage
  stowage.openstack.volume_manage:
    name: imported
    host: "{{ old.volume.host }}"
    source_name: volume-{{ old.volume.id }}
"""

RETURN = r"""
volume:
  description: The volume, as M(stowage.openstack.volume) returns it.
  returned: for one entry, if there is one
  type: dict
volumes:
  description: As RV(volume), in the order of the list, with null where there is none.
  returned: unless the options are invalid
  type: list
  elements: dict
outcomes:
  description: Each entry's outcome, as M(stowage.openstack.volume) returns them.
  returned: for a list
  type: list
  elements: dict
"""

from ..module_utils._module import run_module
from ..module_utils._operations.volume.manage import OPERATION


def main() -> None:
    run_module(OPERATION)


if __name__ == "__main__":
    main()
