#!/usr/bin/python
# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: volume
short_description: Create, grow, retype, update and delete volumes
version_added: 0.1.0
author: The stowage.openstack maintainers (!UNKNOWN)
description:
  - Manages one Cinder volume, or a list of them side by side.
  - A name gives one volume, even when a reply is lost or several hosts create it at once.
  - An option that is left out is left alone. One that is given is applied or refused, except that the sources and
    O(scheduler_hints) count only at creation.
extends_documentation_fragment:
  - stowage.openstack.cloud
options:
  name: &name
    description: The volume's name, matched exactly, or its id. Required unless there is a list.
    type: str
    aliases: [display_name]
  state:
    description: V(absent) deletes the volume. It never detaches it first.
    type: str
    choices: [present, absent]
    default: present
  size: &size
    description:
      - The size in GiB. It is needed only to create a volume that has no source.
      - A larger size grows the volume, also while it is attached. A smaller one is an error.
    type: int
  description: &description
    description: Free text of at most 255 characters.
    type: str
    aliases: [display_description]
  volume_type: &volume_type
    description: The type's name or id. For a volume that has another type, see O(retype).
    type: str
  retype:
    description:
      - What to do when the volume has another type than O(volume_type).
      - V(refuse) fails, V(in_place) changes it if no data has to move, and V(migrate) also lets Cinder move the data.
    type: str
    choices: [refuse, in_place, migrate]
    default: refuse
  availability_zone: &availability_zone
    description: Cinder's availability zone. It can't change later.
    type: str
  image: &image
    description: The name or id of an image to create the volume from.
    type: str
  snapshot: &snapshot
    description: The name or id of a snapshot to create the volume from.
    type: str
    aliases: [snapshot_id]
  volume: &volume
    description: The name or id of a volume to clone.
    type: str
    aliases: [source_volume]
  backup: &backup
    description:
      - The name or id of a backup to restore into the new volume.
      - The task waits for the restore even with O(wait=false), because the metadata is set after it.
    type: str
  is_bootable: &is_bootable
    description: Whether servers may boot from the volume.
    type: bool
    aliases: [bootable]
  is_multiattach: &is_multiattach
    description: Fails unless the volume's type gives, or doesn't give, multiattach. Only O(volume_type) can set it.
    type: bool
  is_readonly: &is_readonly
    description: Whether servers get the volume read-only. It can change only while the volume is detached.
    type: bool
  is_protected: &is_protected
    description:
      - While V(true), nothing in this collection deletes the volume. Other tools still can.
      - A volume that is attached with C(delete_on_termination) can't be protected, since Nova would delete it.
    type: bool
  metadata: &metadata
    description: Keys to set, beside those that the volume has. A null value removes a key. Values are stored as text.
    type: dict
  scheduler_hints: &scheduler_hints
    description: Hints for Cinder's scheduler, such as C(same_host).
    type: dict
  cascade:
    description: With O(state=absent), delete the volume's snapshots too. Otherwise they are an error.
    type: bool
    default: false
  volumes:
    description:
      - A list of volumes, instead of O(name). An entry is a name, or takes the options above, which are its defaults.
        O(metadata) merges.
      - The list is checked whole before the first write. After that, one volume's failure doesn't stop the others.
    type: list
    elements: dict
    suboptions:
      name: *name
      state:
        description: As O(state).
        type: str
        choices: [present, absent]
      size: *size
      description: *description
      volume_type: *volume_type
      retype:
        description: As O(retype).
        type: str
        choices: [refuse, in_place, migrate]
      availability_zone: *availability_zone
      image: *image
      snapshot: *snapshot
      volume: *volume
      backup: *backup
      is_bootable: *is_bootable
      is_multiattach: *is_multiattach
      is_readonly: *is_readonly
      is_protected: *is_protected
      metadata: *metadata
      scheduler_hints: *scheduler_hints
      cascade:
        description: As O(cascade).
        type: bool
seealso:
  - module: stowage.openstack.server_volume
  - module: stowage.openstack.volume_info
"""

EXAMPLES = r"""
- name: Create a volume
  stowage.openstack.volume:
    name: db1-data
    size: 100
    volume_type: fast
    metadata: {team: billing}

- name: Grow it, and protect it from deletion
  stowage.openstack.volume:
    name: db1-data
    size: 150
    is_protected: true

- name: Create several at once
  stowage.openstack.volume:
    volume_type: fast
    volumes:
      - {name: db1-log, size: 20}
      - {name: db1-copy, source_volume: db1-data}
      - {name: db1-root, size: 10, image: cirros}
      - {name: shared, size: 10, volume_type: multiattach}

- name: Delete two, with their snapshots
  stowage.openstack.volume:
    state: absent
    cascade: true
    volumes: [db1-log, db1-copy]
"""

RETURN = r"""
volume:
  description: The volume, with all the keys that openstacksdk gives it. In check mode a new one has no id.
  returned: for O(name) with O(state=present)
  type: dict
  contains:
    id:
      description: Its id.
      type: str
    name:
      description: Its name.
      type: str
    status:
      description: Its state, such as V(available) or V(in-use).
      type: str
    size:
      description: Its size in GiB.
      type: int
    volume_type:
      description: Its type's name.
      type: str
    metadata:
      description: Its metadata.
      type: dict
    attachments:
      description: Cinder's entry for each server that has it, with C(server_id) and C(device).
      type: list
      elements: dict
    is_bootable:
      description: Whether servers may boot from it.
      type: bool
    is_multiattach:
      description: Whether several servers may have it at once.
      type: bool
volumes:
  description: As RV(volume), in the order of the input, with null where there is none. Empty if there are none at all.
  returned: unless the options are invalid
  type: list
  elements: dict
outcomes:
  description:
    - For each entry its C(item), C(changed), C(ids), the failure's C(code), and its C(outcome).
    - That is V(ok), V(changed), V(failed), or V(not_tried) when another entry failed the check.
  returned: for a list
  type: list
  elements: dict
"""

from ..module_utils._module import run
from ..module_utils._operations.volume.main import OPERATION


def main() -> None:
    run(OPERATION)


if __name__ == "__main__":
    main()
