#!/usr/bin/python
# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: volume_type_access
short_description: Let a project use a private volume type
version_added: 0.2.0
author: The stowage.openstack maintainers (!UNKNOWN)
description:
  - Gives a project access to a private volume type, or takes it away. It needs the administrator's role.
extends_documentation_fragment:
  - stowage.openstack.cloud
  - stowage.openstack.plain.type_access
"""

EXAMPLES = r"""
- name: Make a private type
  stowage.openstack.volume_type:
    name: example-private
    is_public: false

- name: Let the project admin use it
  stowage.openstack.volume_type_access:
    name: example-private
    project: admin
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
from ..module_utils._operations.types.access import OPERATION


def main() -> None:
    run_module(OPERATION)


if __name__ == "__main__":
    main()
