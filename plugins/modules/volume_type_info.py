#!/usr/bin/python
# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: volume_type_info
short_description: Look up volume types
version_added: 0.2.0
author: The stowage.openstack maintainers (!UNKNOWN)
description:
  - Returns one volume type, some, or all that the project can see.
extends_documentation_fragment:
  - stowage.openstack.cloud
  - stowage.openstack.plain.type_info
"""

EXAMPLES = r"""
- name: Look up a type
  stowage.openstack.volume_type_info:
    name: fast
  register: fast
"""

RETURN = r"""
volume_type:
  description: The type, with its C(id), C(name), C(description), C(is_public) and C(extra_specs).
  returned: with O(name)
  type: dict
encryption:
  description: Its encryption, whose keys are null if it has none. It is null if the user may not read it.
  returned: with O(name)
  type: dict
access_project_ids:
  description: The projects that may use it. It is null for a public type, and if the user may not read it.
  returned: with O(name)
  type: list
  elements: str
volume_types:
  description: Each type, with the keys C(encryption) and C(access_project_ids) too.
  returned: without O(name)
  type: list
  elements: dict
"""

from ..module_utils._module import run_module
from ..module_utils._operations.types.info import OPERATION


def main() -> None:
    run_module(OPERATION)


if __name__ == "__main__":
    main()
