#!/usr/bin/python
# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: volume_image
short_description: Upload a volume as an image
version_added: 0.2.0
author: The stowage.openstack maintainers (!UNKNOWN)
description:
  - Makes an image of a volume, once. If the project has an image of that name, nothing is uploaded.
  - It ends when the image is active and the volume is free again, whatever O(wait) says. Until then the image is
    named C(NAME~uploading-VOLUME_ID). An upload that has failed is removed.
extends_documentation_fragment:
  - stowage.openstack.cloud
  - stowage.openstack.plain.image
"""

EXAMPLES = r"""
- name: Make an image of a volume
  stowage.openstack.volume_image:
    volume: db1-data
    name: golden
    properties: {os_distro: debian}
"""

RETURN = r"""
image:
  description: The image, with the keys that openstacksdk gives it.
  returned: for one entry, if there is one
  type: dict
images:
  description: As RV(image), in the order of the list, with null where there is none.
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
from ..module_utils._operations.image import OPERATION


def main() -> None:
    run_module(OPERATION)


if __name__ == "__main__":
    main()
