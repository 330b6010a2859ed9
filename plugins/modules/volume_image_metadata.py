#!/usr/bin/python
# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: volume_image_metadata
short_description: Set a volume's image metadata
version_added: 0.2.0
author: The stowage.openstack maintainers (!UNKNOWN)
description:
  - Sets the properties that Nova reads when a server boots from the volume.
extends_documentation_fragment:
  - stowage.openstack.cloud
  - stowage.openstack.plain.image_metadata
"""

EXAMPLES = r"""
- name: Boot this volume from a SCSI disk
  stowage.openstack.volume_image_metadata:
    volume: db1-data
    image_metadata: {hw_disk_bus: scsi, hw_scsi_model: virtio-scsi}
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
from ..module_utils._operations.volume.image_metadata import OPERATION


def main() -> None:
    run_module(OPERATION)


if __name__ == "__main__":
    main()
