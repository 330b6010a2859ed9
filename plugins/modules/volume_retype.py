#!/usr/bin/python
# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: volume_retype
short_description: Give volumes another type
version_added: 0.2.0
author: The stowage.openstack maintainers (!UNKNOWN)
description:
  - Changes the type of one volume, or of a list of volumes in parallel.
  - It succeeds only if the volume has the new type in the end.
extends_documentation_fragment:
  - stowage.openstack.cloud
  - stowage.openstack.plain.retype
"""

EXAMPLES = r"""
- name: Move a volume to slow storage
  stowage.openstack.volume_retype:
    volume: db1-data
    new_type: slow
    migration_policy: on-demand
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
from ..module_utils._operations.volume.retype import OPERATION


def main() -> None:
    run_module(OPERATION)


if __name__ == "__main__":
    main()
