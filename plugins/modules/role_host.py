#!/usr/bin/python
# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: role_host
short_description: Take a step of this collection's roles in one host's guest
version_added: 0.2.0
author: The stowage.openstack maintainers (!UNKNOWN)
description:
  - For this collection's own roles. What it takes and returns may change in any release.
  - It connects to the host only if the host's entries need that. In a role's last task it gives the host's result.
attributes:
  check_mode:
    description: Can run in check mode.
    support: full
  diff_mode:
    description: Reports what it changes.
    support: full
options:
  step:
    description: The step to take, if the host waits for it.
    type: str
    required: true
    choices: [mount, unmount, inspect_source, check_destination, ask_sharer, freeze, thaw, rehearse, make_way, examine,
      adopt, end]
  may_defer:
    description: Whether a later play takes a host whose steps in the cloud run as a module.
    type: bool
  is_last:
    description: Whether to give the host's result.
    type: bool
"""

EXAMPLES = r"""
- name: Mount the volumes
  stowage.openstack.role_host:
    step: mount
    is_last: true
  become: true
"""
