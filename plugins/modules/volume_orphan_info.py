#!/usr/bin/python
# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: volume_orphan_info
short_description: Report orphaned volumes, with the evidence
version_added: 0.1.0
author: The stowage.openstack maintainers (!UNKNOWN)
description:
  - Looks at each volume that is not clearly in use. Reports the volume as an orphan, with a kind and the evidence, or
    as kept, with a reason.
  - With no scope it covers the project. It takes a few listings, and no request for each volume. If it finds
    duplicates, it also reads the history of each server.
  - If Nova or a listing fails, the task fails.
extends_documentation_fragment:
  - stowage.openstack.cloud
  - stowage.openstack.orphans.report
seealso:
  - module: stowage.openstack.volume_cleanup
"""

EXAMPLES = r"""
- name: Report the project's orphans and what they cost
  stowage.openstack.volume_orphan_info:
    price: {default: 0.04, fast: 0.12}
    report_dir: reports
  register: report

- name: Report only what failed builds left behind a week ago or more
  stowage.openstack.volume_orphan_info:
    name_pattern: ci-*
    min_age: 7d
"""

RETURN = r"""
orphans:
  description: The orphans, largest first.
  returned: success
  type: list
  elements: dict
  contains:
    id:
      description: The volume's id. Its C(name), C(size), C(volume_type), C(project_id) and C(status) are there too.
      type: str
    idle_days:
      description: Days since its last activity.
      type: float
    kind:
      description: One of O(kinds).
      type: str
    evidence:
      description: What shows that it is of that kind.
      type: str
    delete_after:
      description: The time from which a cleanup may delete the volume.
      returned: once it is marked
      type: str
    monthly_cost:
      description: Its size times its price.
      returned: with O(price)
      type: float
copies:
  description:
    - The snapshots and backups that failed, that a killed run left, or whose volume is gone. The largest is first.
    - Each has the keys of RV(orphans) but C(volume_type), and its C(resource), C(volume_id) and C(volume_name).
    - One that a cleanup would have to keep also has a C(reason).
  returned: success
  type: list
  elements: dict
kept:
  description: The volumes that are neither orphans nor plainly in use, as in RV(orphans), each with a C(reason).
  returned: success
  type: list
  elements: dict
summary:
  description:
    - The C(count), C(size) in GiB and C(monthly_cost) of C(orphans), C(copies) and C(kept),
      and of the orphans C(by_kind),
      C(by_type) and C(by_project). Unless O(full_result=true), the last has the 200 largest projects.
    - C(all_snapshots) and C(all_backups) have the same for every copy, wanted or not.
    - With O(all_projects), C(project_names) maps ids to names, and each entry has its C(project_name).
    - C(as_of) is the cloud's time, and C(left_out) the number of entries that didn't fit into the result.
  returned: success
  type: dict
report_files:
  description: The paths of the Markdown and CSV files.
  returned: with O(report_dir)
  type: list
  elements: str
"""

from ..module_utils._module import run_module
from ..module_utils._operations.cleanup.module import REPORT


def main() -> None:
    run_module(REPORT)


if __name__ == "__main__":
    main()
