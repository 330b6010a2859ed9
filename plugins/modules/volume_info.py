#!/usr/bin/python
# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: volume_info
short_description: Look up volumes
version_added: 0.1.0
author: The stowage.openstack maintainers (!UNKNOWN)
description:
  - Returns the volumes that match all the given options, or all of the project's.
  - Matches are exact, even on a cloud that ignores filters. A listing that fails is a failure, never an empty list.
extends_documentation_fragment:
  - stowage.openstack.cloud
  - stowage.openstack.volumes.info
seealso:
  - module: stowage.openstack.volume
"""

EXAMPLES = r"""
- name: Look up one volume
  stowage.openstack.volume_info:
    name: db1-data
  register: found

- name: List a server's volumes
  stowage.openstack.volume_info:
    server: db1

- name: List a team's unattached volumes
  stowage.openstack.volume_info:
    status: available
    metadata: {team: billing}
"""

RETURN = r"""
matches:
  description: For each entry of O(volumes), in that order, the ids of the returned volumes that it names.
  returned: with O(volumes)
  type: list
  elements: list
volumes:
  description:
    - The matches, as M(stowage.openstack.volume) returns them.
    - Each also has C(holders), the ids of the servers that hold it, shelved ones included.
  returned: success
  type: list
  elements: dict
server:
  description: The server's C(id), C(name), C(status), C(is_locked) and C(availability_zone).
  returned: when O(server) is given and exists
  type: dict
"""

from ..module_utils._module import run_module
from ..module_utils._operations.volume_info import OPERATION


def main() -> None:
    run_module(OPERATION)


if __name__ == "__main__":
    main()
