# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options:
  name:
    description: A name or an id.
    type: str
  volume:
    description: The name or id of the volume that they were taken of. An unknown volume matches nothing.
    type: str
  series:
    description: The series that they belong to.
    type: str
  status:
    description: A state, such as V(available) or V(error).
    type: str
  details:
    description: V(false) fills in only C(id) and C(name).
    type: bool
"""
