#!/usr/bin/python
# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: volume_backup
short_description: Take, delete and prune backups of volumes
version_added: 0.1.0
author: The stowage.openstack maintainers (!UNKNOWN)
description:
  - Manages a backup of one volume, or of a list of volumes in parallel.
  - A backup is identified by its volume and its name, so many volumes can use the same name.
    A lost reply, or several runs at once, give one backup.
  - With O(series) and O(keep) or O(keep_within), older copies in that series on that volume are pruned, once the
    new one is available. A backup's age is the age of its data. The newest good copy always stays,
    and so does a backup that incremental ones depend on.
extends_documentation_fragment:
  - stowage.openstack.cloud
  - stowage.openstack.copies.backup
notes:
  - Nothing is pruned with O(wait=false).
seealso:
  - module: stowage.openstack.volume_backup_info
"""

EXAMPLES = r"""
- name: Take a backup before an upgrade
  stowage.openstack.volume_backup:
    volume: db1-data
    name: before-upgrade
    force: true

- name: Take tonight's backups, and keep a week of them
  stowage.openstack.volume_backup:
    volumes: [db1-data, shared]
    series: nightly
    keep: 7
    force: true

- name: Delete a backup
  stowage.openstack.volume_backup:
    volume: db1-data
    name: before-upgrade
    state: absent
"""

RETURN = r"""
backup:
  description: The backup, with all the keys that openstacksdk gives it, such as C(id), C(name) and C(status).
  returned: for O(volume) with O(state=present)
  type: dict
volume_backup:
  description: The same as RV(backup).
  returned: for O(volume) with O(state=present)
  type: dict
backups:
  description: As RV(backup), in the order of the input, with null where there is none. Empty if there are none.
  returned: unless the options are invalid
  type: list
  elements: dict
pruned:
  description: The C(id), C(name), C(volume_id) and C(created_at) of each backup that was pruned.
  returned: unless the options are invalid
  type: list
  elements: dict
not_pruned:
  description: The same keys and a C(reason), for each copy that was due to be pruned but had to stay.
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
from ..module_utils._operations.copies.module import BACKUP


def main() -> None:
    run_module(BACKUP)


if __name__ == "__main__":
    main()
