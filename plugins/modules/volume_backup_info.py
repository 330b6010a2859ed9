#!/usr/bin/python
# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: volume_backup_info
short_description: Look up backups of volumes, newest first
version_added: 0.1.0
author: The stowage.openstack maintainers (!UNKNOWN)
description:
  - Returns the backups that match all the given options, or all of the project's.
extends_documentation_fragment:
  - stowage.openstack.cloud
  - stowage.openstack.copies.info
seealso:
  - module: stowage.openstack.volume_backup
"""

EXAMPLES = r"""
- name: Find a volume's good nightly backups
  stowage.openstack.volume_backup_info:
    volume: db1-data
    series: nightly
    status: available
  register: nightly

- name: Find the volumes that have had no backup for a day
  stowage.openstack.volume_backup_info:
    volumes: [db1-data]
    max_age: 26h
  register: copies
"""

RETURN = r"""
volume_backups:
  description: The matches, newest first, as M(stowage.openstack.volume_backup) returns them.
  returned: success
  type: list
  elements: dict
overdue:
  description:
    - The volumes that have no good backup as young as O(max_age).
    - Each has its C(name), its C(id), and C(last_copied_at), which is null if it has no good backup at all.
  returned: when O(max_age) is set
  type: list
  elements: dict
"""

from ..module_utils._module import run_module
from ..module_utils._operations.copies.info import BACKUP_INFO


def main() -> None:
    run_module(BACKUP_INFO)


if __name__ == "__main__":
    main()
