#!/usr/bin/python
# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: volume_cleanup
short_description: Mark orphaned volumes, and delete them after a grace period
version_added: 0.1.0
author: The stowage.openstack maintainers (!UNKNOWN)
description:
  - Writes a deletion date (a mark) on the unused volumes that
    M(stowage.openstack.volume_orphan_info) would report, and deletes those whose mark is due.
    Any use, snapshot or backup of a volume cancels its mark, and each volume is read again just before its delete.
  - It needs a scope, which is O(name_pattern), O(metadata), O(volumes) or O(whole_project).
  - For a V(stale_attachment), only the attachment record is removed. A V(stuck) volume is left alone.
  - If Nova or a listing fails, the task fails, and nothing is changed.
extends_documentation_fragment:
  - stowage.openstack.cloud
  - stowage.openstack.orphans.cleanup
seealso:
  - module: stowage.openstack.volume_orphan_info
"""

EXAMPLES = r"""
- name: Mark duplicates and failed volumes, and delete those marked a week ago
  stowage.openstack.volume_cleanup:
    whole_project: true

- name: Delete the idle volumes of old builds now, keeping a backup of each
  stowage.openstack.volume_cleanup:
    name_pattern: ci-*
    kinds: [duplicate, failed, unattached]
    min_age: 14d
    grace: 0s
    backup_first: true
"""

RETURN = r"""
marked:
  description: The volumes that this run marked, as M(stowage.openstack.volume_orphan_info) describes orphans.
  returned: unless the run was refused
  type: list
  elements: dict
deleted:
  description: The volumes that were deleted, likewise, with a C(backup_id) under O(backup_first).
  returned: unless the run was refused
  type: list
  elements: dict
repaired:
  description: The volumes that were freed from a deleted server, likewise.
  returned: unless the run was refused
  type: list
  elements: dict
kept:
  description: The other volumes that are not clearly in use, each with a C(reason). Marked ones have C(delete_after).
  returned: unless the run was refused
  type: list
  elements: dict
summary:
  description: As from M(stowage.openstack.volume_orphan_info), with the totals of each of the lists above.
  returned: unless the run was refused
  type: dict
report_files:
  description: The paths of the Markdown and CSV files.
  returned: with O(report_dir)
  type: list
  elements: str
"""

from ..module_utils._module import run_module
from ..module_utils._operations.cleanup.module import CLEANUP


def main() -> None:
    run_module(CLEANUP)


if __name__ == "__main__":
    main()
