#!/usr/bin/python
# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: role_plan
short_description: Check the variables of this collection's roles, and word their output
version_added: 0.1.0
author: The stowage.openstack maintainers (!UNKNOWN)
description:
  - For this collection's own roles. What it takes and returns may change in any release.
  - It checks a host's variables before a role starts, and words what the role prints at its end. It runs in the
    controller, and reaches neither the cloud nor the host.
attributes:
  check_mode:
    description: Can run in check mode.
    support: full
  diff_mode:
    description: Reports what it changes.
    support: N/A
    details: It changes nothing.
options:
  step:
    description: What to work out.
    type: str
    required: true
    choices: [describe, describe_all, summary, plan_report, plan_verdict, detach, list_orphans]
  given:
    description: What the step works from.
    type: dict
"""

EXAMPLES = r"""
- name: Check an entry
  stowage.openstack.role_plan:
    step: describe
  vars:
    _common_job: provision
    stowage_volumes: [{name: db1-data, size: 1, mount: /srv}]
"""
