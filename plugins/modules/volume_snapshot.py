#!/usr/bin/python
# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: volume_snapshot
short_description: Take, delete and prune snapshots of volumes
version_added: 0.1.0
author: The stowage.openstack maintainers (!UNKNOWN)
description:
  - Manages a snapshot of one volume, or of a list of volumes side by side.
  - A snapshot is identified by its volume and its name, so one name serves many volumes.
    A lost reply, or several runs at once, give one snapshot.
  - With O(series) and O(keep) or O(keep_within), older members of that series on that volume are pruned, once the
    new one is available. The newest good one always stays, and so does a snapshot that a volume was made from.
extends_documentation_fragment:
  - stowage.openstack.cloud
options:
  volume: &volume
    description:
      - The volume's name or id. Required, unless there is a list.
      - With O(state=absent) it may be left out, if the name is unique in the project.
    type: str
  name: &name
    description:
      - The snapshot's name or id. If the volume already has a snapshot of that name, no new one is taken.
      - With O(series) it may be left out. Each run then takes a new one, named like V(nightly-20270102T030000Z).
    type: str
    aliases: [display_name]
  state:
    description: Whether the snapshot exists.
    type: str
    choices: [present, absent]
    default: present
  description: &description
    description: Free text of at most 255 characters.
    type: str
    aliases: [display_description]
  metadata: &metadata
    description: Keys to set, beside those that the snapshot has. A null value removes a key.
    type: dict
  force:
    description: Take it even if the volume is attached. It is then as consistent as the disk after a power cut.
    type: bool
    default: false
  series: &series
    description: The name of a schedule that the snapshot belongs to, such as V(nightly).
    type: str
  keep: &keep
    description: How many good members of the series stay, the new one included. Failed ones don't count.
    type: int
  keep_within: &keep_within
    description:
      - Members younger than this stay, such as V(36h), V(7d) or V(4w). The units are s, min, h, d and w.
      - With O(keep) too, a member stays if either keeps it.
    type: str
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
notes:
  - Nothing is pruned with O(wait=false).
seealso:
  - module: stowage.openstack.volume_snapshot_info
"""

EXAMPLES = r"""
- name: Take a snapshot before an upgrade
  stowage.openstack.volume_snapshot:
    volume: db1-data
    name: before-upgrade
    force: true

- name: Take tonight's snapshots, and keep a week of them
  stowage.openstack.volume_snapshot:
    volumes: [db1-data, shared]
    series: nightly
    keep: 7
    force: true

- name: Delete a snapshot
  stowage.openstack.volume_snapshot:
    volume: db1-data
    name: before-upgrade
    state: absent
"""

RETURN = r"""
snapshot:
  description: The snapshot, with all the keys that openstacksdk gives it, such as C(id), C(name) and C(status).
  returned: for O(volume) with O(state=present)
  type: dict
volume_snapshot:
  description: The same as RV(snapshot).
  returned: for O(volume) with O(state=present)
  type: dict
snapshots:
  description: As RV(snapshot), in the order of the input, with null where there is none. Empty if there are none.
  returned: unless the options are invalid
  type: list
  elements: dict
pruned:
  description: The C(id), C(name), C(volume_id) and C(created_at) of each snapshot that was pruned.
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
from ..module_utils._operations.copies.main import SNAPSHOT


def main() -> None:
    run(SNAPSHOT)


if __name__ == "__main__":
    main()
