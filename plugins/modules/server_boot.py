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
  - stowage.openstack.entries.disks
options:
  name:
    description: The server's name, matched exactly.
    type: str
    required: true
  description:
    description: Free text of at most 255 characters.
    type: str
  tags:
    description: Tags for the server.
    type: list
    elements: str
  metadata:
    description: The server's metadata, as a dictionary or as V(key=value,key=value).
    type: raw
    aliases: [meta]
  flavor:
    description: The flavor's name or id. Give this or O(flavor_ram).
    type: str
  flavor_ram:
    description: Use the smallest flavor that has at least this many MiB.
    type: int
  flavor_include:
    description: With O(flavor_ram), text that the flavor's name must contain.
    type: str
  image:
    description: The name or id of the image to boot. Give this or O(boot_volume).
    type: str
  image_exclude:
    description: An image whose name contains this text is not used.
    type: str
    default: (deprecated)
  boot_volume:
    description: The name or id of an existing volume to boot from.
    type: str
    aliases: [root_volume]
  boot_from_volume:
    description: Put O(image) on a new root volume of O(volume_size).
    type: bool
    default: false
  volume_size:
    description: The new root volume's size, in GiB or with a binary unit such as V(20G).
    type: raw
  volume_type:
    description:
      - The new root volume's type. It doesn't apply to O(volumes).
      - Where Nova is too old to pass it on, the volume is created first, as C(NAME-root).
    type: str
  terminate_volume:
    description:
      - Whether Nova deletes the root volume along with the server.
      - For a O(boot_volume), it follows the rules of C(delete_on_termination) in O(volumes).
    type: bool
    default: false
  network:
    description:
      The name or id of one network. With neither this nor O(nics), the server gets the
      project's only network, or none if it has none.
    type: str
  nics:
    description:
      - The networks and ports. An empty list means no network.
      - An entry has one of C(net-id), C(net-name), C(port-id) and C(port-name). It may add C(tag), and one of
        C(v4-fixed-ip), C(v6-fixed-ip) and C(fixed_ip). It is a dictionary, or text such as V(net-name=private,tag=db).
    type: list
    elements: raw
  security_groups:
    description: The names or ids of security groups for the ports that Nova creates.
    type: list
    elements: str
  availability_zone:
    description: Nova's availability zone.
    type: str
  scheduler_hints:
    description: Hints for Nova's scheduler, such as C(group) with a server group's id.
    type: dict
  key_name:
    description: The name of a key pair to install.
    type: str
  userdata:
    description: User data, such as a cloud-init file, as plain text. It is sent as it is, spaces included.
    type: str
  config_drive:
    description: Whether the server gets a config drive.
    type: bool
    default: false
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
