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
  - Manages a backup of one volume, or of a list of volumes side by side.
  - A backup is identified by its volume and its name, so one name serves many volumes.
    A lost reply, or several runs at once, give one backup.
  - With O(series) and O(keep) or O(keep_within), older members of that series on that volume are pruned, once the
    new one is available. A backup's age is the age of its data. The newest good one always stays,
    and so does a backup that incremental ones depend on.
extends_documentation_fragment:
  - stowage.openstack.cloud
options:
  volume: &volume
    description:
      - The volume's name or id. Required, unless there is a list.
      - With O(state=absent) it may be left out, if the name is unique in the project.
      - A volume that was deleted can still be named by its id.
    type: str
  name: &name
    description:
      - The backup's name or id. If the volume already has a backup of that name, no new one is taken.
      - With O(series) it may be left out. Each run then takes a new one, named like V(nightly-20270102T030000Z).
        With a name of that form, a run that finds a backup of the series still being taken waits for that backup and
        starts no other.
    type: str
    aliases: [display_name]
  state:
    description: Whether the backup exists.
    type: str
    choices: [present, absent]
    default: present
  description: &description
    description: Free text of at most 255 characters.
    type: str
    aliases: [display_description]
  metadata: &metadata
    description: Keys to set, beside those that the backup has. A null value removes a key.
    type: dict
  force:
    description: Take it even if the volume is attached. It is then as consistent as the disk after a power cut.
    type: bool
    default: false
  series: &series
    description: The name of a schedule that the backup belongs to, such as V(nightly).
    type: str
  keep: &keep
    description: How many good members of the series stay, the new one included. Failed ones don't count.
    type: int
  keep_within: &keep_within
    description:
      - Members younger than this stay, such as V(36h), V(7d) or V(4w). The units are s, min, h, d and w.
      - With O(keep) too, a member stays if either keeps it.
    type: str
  snapshot: &snapshot
    description:
      - The name or id of one of the volume's snapshots, to back up instead of the volume as it is now.
      - Cinder's Ceph driver can back up only one snapshot of a volume. There, later backups are full backups of a
        temporary clone of the snapshot. The clone needs room in the volume quota, and is the backup's C(volume_id).
    type: str
  is_incremental:
    description:
      - Store only what changed since the volume's last backup.
      - A full backup is taken if there is no earlier one, if the volume has grown, if the last incremental backup
        failed, and as O(full_every) says.
    type: bool
    default: false
    aliases: [incremental]
  full_every:
    description:
      - With O(is_incremental), every Nth backup of the volume is a full one.
      - Incremental backups depend on the full backup before them, so pruning removes them and it only together.
    type: int
    default: 7
  volumes:
    description:
      - A list, instead of O(volume). An entry is a volume's name or id, or takes the options above, which are its
        defaults.
      - The list is checked whole before the first write. After that, one entry's failure doesn't stop the others.
    type: list
    elements: dict
    suboptions:
      volume: *volume
      name: *name
      state:
        description: As O(state).
        type: str
        choices: [present, absent]
      description: *description
      metadata: *metadata
      force:
        description: As O(force).
        type: bool
      series: *series
      keep: *keep
      keep_within: *keep_within
      snapshot: *snapshot
      is_incremental:
        description: As O(is_incremental).
        type: bool
        aliases: [incremental]
      full_every:
        description: As O(full_every).
        type: int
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
  description: The same, and a C(reason), for each that was due but had to stay.
  returned: unless the options are invalid
  type: list
  elements: dict
outcomes:
  description: Each entry's outcome, as M(stowage.openstack.volume) returns them.
  returned: for a list
  type: list
  elements: dict
"""

from ..module_utils._module import run
from ..module_utils._operations.copies.main import BACKUP


def main() -> None:
    run(BACKUP)


if __name__ == "__main__":
    main()
