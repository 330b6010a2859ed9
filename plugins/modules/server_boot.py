#!/usr/bin/python
# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: server_boot
short_description: Boot a server with its volumes already in place
version_added: 0.1.0
author: The stowage.openstack maintainers (!UNKNOWN)
description:
  - Creates the volumes that are missing, and boots a server that has them from its first boot on.
  - The API version follows from what the request needs. What the cloud can't do fails before any write.
  - It is done when the server is active and both Nova and Cinder list every volume. If the build fails, the task
    deletes the server that it made and frees the volumes, so that a rerun works.
  - On a server that exists it applies O(volumes), attaching what is missing. The other options count only at boot.
extends_documentation_fragment:
  - stowage.openstack.cloud
  - stowage.openstack.volumes.boot
notes:
  - It assigns no floating IP, and deletes no server but the one whose build it saw fail.
seealso:
  - module: stowage.openstack.server_volume
"""

EXAMPLES = r"""
- name: Boot a database node with its own disk and a shared one
  stowage.openstack.server_boot:
    name: db3
    flavor: small
    image: cirros
    network: private
    volumes:
      - {name: db3-data, size: 100, volume_type: fast, tag: data}
      - {name: quorum, size: 1, volume_type: multiattach, tag: quorum}

- name: Boot from a new root volume of a given type, with no network
  stowage.openstack.server_boot:
    name: worker1
    flavor: small
    image: cirros
    boot_from_volume: true
    volume_size: 20
    volume_type: fast
    terminate_volume: true
    nics: []
"""

RETURN = r"""
server:
  description: The server, with all the keys that openstacksdk gives it, such as C(id), C(status) and C(addresses).
  returned: success
  type: dict
attachments:
  description: For each of O(volumes), in that order, what M(stowage.openstack.server_volume) returns.
  returned: success
  type: list
  elements: dict
outcomes:
  description: The outcome for each volume, the server and each attachment, as M(stowage.openstack.volume) has them.
  returned: unless the options are invalid
  type: list
  elements: dict
"""

from ..module_utils._module import run_module
from ..module_utils._operations.boot.module import OPERATION


def main() -> None:
    run_module(OPERATION)


if __name__ == "__main__":
    main()
