#!/usr/bin/python
# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: volume_transfer
short_description: Hand volumes to another project
version_added: 0.2.0
author: The stowage.openstack maintainers (!UNKNOWN)
description:
  - Moves detached volumes, with their snapshots, to another project of the same cloud. Backups stay behind.
  - A volume is in one of the two projects at every moment. A run that fails leaves no open transfer, and a rerun
    finishes a run that was killed.
  - The transfer's key is never shown or stored.
extends_documentation_fragment:
  - stowage.openstack.cloud
  - stowage.openstack.plain.transfer
"""

EXAMPLES = r"""
- name: Hand a volume to the other team
  stowage.openstack.volume_transfer:
    volume: db1-data
    to_cloud: other-team
"""

RETURN = r"""
volume:
  description: The volume in the other project.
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
receiver:
  description: The C(name), C(region) and C(project) of O(to_cloud).
  returned: unless the options are invalid
  type: dict
"""

from ..module_utils._module import run_module
from ..module_utils._operations.transfer import OPERATION


def main() -> None:
    run_module(OPERATION)


if __name__ == "__main__":
    main()
