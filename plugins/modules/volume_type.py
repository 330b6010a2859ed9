#!/usr/bin/python
# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: volume_type
short_description: Create, change and delete volume types
version_added: 0.2.0
author: The stowage.openstack maintainers (!UNKNOWN)
description:
  - Manages one volume type, or a list of them. It needs the administrator's role.
  - A type that a volume has is never deleted, and its extra specs can't change. Cinder allows neither.
extends_documentation_fragment:
  - stowage.openstack.cloud
  - stowage.openstack.plain.type
"""

EXAMPLES = r"""
- name: Add a private type
  stowage.openstack.volume_type:
    name: example-gold
    is_public: false
    extra_specs: {multiattach: <is> True}

- name: Delete it
  stowage.openstack.volume_type:
    name: example-gold
    state: absent
"""

RETURN = r"""
volume_type:
  description: The type, with its C(id), C(name), C(description), C(is_public) and C(extra_specs).
  returned: for one entry, if there is one
  type: dict
volume_types:
  description: As RV(volume_type), in the order of the list, with null where there is none.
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
from ..module_utils._operations.types.volume_type import OPERATION


def main() -> None:
    run_module(OPERATION)


if __name__ == "__main__":
    main()
