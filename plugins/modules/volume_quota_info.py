#!/usr/bin/python
# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: volume_quota_info
short_description: Read the project's block storage quota
version_added: 0.2.0
author: The stowage.openstack maintainers (!UNKNOWN)
description:
  - Returns the limit, the use and the room of everything that Cinder counts, for the project and for each volume type.
  - The roles, and the modules that take a list, check the quota by themselves before their first write.
extends_documentation_fragment:
  - stowage.openstack.cloud
"""

EXAMPLES = r"""
- name: Read the quota
  stowage.openstack.volume_quota_info:
  register: found

- name: Insist on room for 10 more GiB
  ansible.builtin.assert:
    that: found.quota.gigabytes.room is none or found.quota.gigabytes.room >= 10
"""

RETURN = r"""
quota:
  description:
    - Maps C(volumes), C(gigabytes), C(snapshots), C(backups), C(backup_gigabytes), C(per_volume_gigabytes) and
      C(groups) to a C(limit), what is C(used) and the C(room) that is left.
    - Where there is no limit, C(limit) and C(room) are null. C(used) includes requests that are under way.
  returned: success
  type: dict
volume_types:
  description:
    - Maps the name of each volume type to its own C(volumes), C(gigabytes) and C(snapshots), in the same form.
    - A new volume needs room both here and in RV(quota).
  returned: success
  type: dict
"""

from ..module_utils._module import run_module
from ..module_utils._operations.quota_info import OPERATION


def main() -> None:
    run_module(OPERATION)


if __name__ == "__main__":
    main()
