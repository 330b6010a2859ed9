#!/usr/bin/python
# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: server_volume
short_description: Attach volumes to servers, and detach them
version_added: 0.1.0
author: The stowage.openstack maintainers (!UNKNOWN)
description:
  - Attaches or detaches one volume, or a list of volumes in parallel. It is done only when Nova and Cinder agree.
  - It waits for a server that is building, a volume that is being created, and its turn on a multiattach volume.
    An attach that is rolled back, or a stuck state, fails within seconds.
  - A detach never deletes the volume, and doesn't unmount it. The role C(stowage.openstack.release) unmounts first.
extends_documentation_fragment:
  - stowage.openstack.cloud
  - stowage.openstack.volumes.attachment
notes:
  - In check mode, a server or volume that doesn't exist, or is null, is assumed to come from an earlier task.
seealso:
  - module: stowage.openstack.volume
"""

EXAMPLES = r"""
- name: Attach a volume
  stowage.openstack.server_volume:
    server: db1
    volume: db1-data

- name: Attach a multiattach volume to two servers
  stowage.openstack.server_volume:
    volume: shared
    attachments:
      - {server: db1, tag: quorum}
      - {server: db2, tag: quorum}

- name: Detach two volumes from one server
  stowage.openstack.server_volume:
    state: absent
    server: db1
    attachments: [db1-data, shared]
"""

RETURN = r"""
attachment:
  description: The attachment.
  returned: for a task without a list, with O(state=present)
  type: dict
  contains:
    server_id:
      description: The server's id.
      type: str
    volume_id:
      description: The volume's id.
      type: str
    attachment_id:
      description: The id of Cinder's record.
      type: str
    device:
      description: Nova's guess at the device name. Never format a disk by it.
      type: str
    tag:
      description: The tag that the task gave.
      type: str
    delete_on_termination:
      description: Whether Nova deletes the volume along with the server.
      type: bool
attachments:
  description: As RV(attachment), in the order of the input, with null where there is none. Empty if there are none.
  returned: unless the options are invalid
  type: list
  elements: dict
volume:
  description: The volume, as M(stowage.openstack.volume) returns it.
  returned: for a task without a list, with O(state=present)
  type: dict
volumes:
  description: As RV(volume), for each of RV(attachments).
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
from ..module_utils._operations.attachment.module import OPERATION


def main() -> None:
    run_module(OPERATION)


if __name__ == "__main__":
    main()
