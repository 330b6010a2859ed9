#!/usr/bin/python
# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: volume_service_info
short_description: Look up Cinder's services
version_added: 0.2.0
author: The stowage.openstack maintainers (!UNKNOWN)
description:
  - Returns Cinder's services and their states. It needs the administrator's role.
extends_documentation_fragment:
  - stowage.openstack.cloud
  - stowage.openstack.plain.service_info
"""

EXAMPLES = r"""
- name: Look up the back ends
  stowage.openstack.volume_service_info:
    binary: cinder-volume
  register: found
"""

RETURN = r"""
volume_services:
  description: Each service, with its C(binary), C(host), C(availability_zone), C(state) and C(status).
  returned: success
  type: list
  elements: dict
"""

from ..module_utils._module import run_module
from ..module_utils._operations.service_info import OPERATION


def main() -> None:
    run_module(OPERATION)


if __name__ == "__main__":
    main()
