#!/usr/bin/python
# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: volume_type_encryption
short_description: Set how the volumes of a type are encrypted
version_added: 0.2.0
author: The stowage.openstack maintainers (!UNKNOWN)
description:
  - Sets or removes the encryption of a volume type. It needs the administrator's role.
  - Cinder allows no change while a volume has the type.
extends_documentation_fragment:
  - stowage.openstack.cloud
  - stowage.openstack.plain.type_encryption
"""

EXAMPLES = r"""
- name: Make a type
  stowage.openstack.volume_type:
    name: example-secret
    is_public: false

- name: Encrypt its volumes
  stowage.openstack.volume_type_encryption:
    volume_type: example-secret
    encryption_provider: luks
    encryption_cipher: aes-xts-plain64
    encryption_control_location: front-end
    encryption_key_size: 256
"""

RETURN = r"""
encryption:
  description: The encryption, with its C(provider), C(cipher), C(control_location) and C(key_size).
  returned: for one entry, if there is one
  type: dict
encryptions:
  description: As RV(encryption), in the order of the list, with null where there is none.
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
from ..module_utils._operations.types.encryption import OPERATION


def main() -> None:
    run_module(OPERATION)


if __name__ == "__main__":
    main()
