#!/usr/bin/python
# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: role_cloud
short_description: Take a step of this collection's roles in the cloud, for many hosts
version_added: 0.2.0
author: The stowage.openstack maintainers (!UNKNOWN)
description:
  - For this collection's own roles. What it takes and returns may change in any release.
  - It serves every host that waits for a step in the cloud, with one token and shared reads for each cloud.
extends_documentation_fragment:
  - stowage.openstack.cloud
options:
  hosts:
    description: The hosts, as JSON. The action fills it in.
    type: str
  other_servers:
    description: The servers of the play's hosts that come in another turn.
    type: list
    elements: str
  is_whole_playbook:
    description: Whether no earlier task can have made a server or a source, so that check mode assumes none.
    type: bool
"""

EXAMPLES = r"""
- name: Work in the cloud
  stowage.openstack.role_cloud:
  delegate_to: localhost
"""

from ..module_utils._module import run_module
from ..module_utils._operations.fleet.module import OPERATION


def main() -> None:
    run_module(OPERATION)


if __name__ == "__main__":
    main()
