# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
# ruff: noqa: E402 (Ansible wants the documentation above the imports)

from __future__ import annotations

DOCUMENTATION = r"""
name: role_plan
short_description: Work out the arguments of this collection's roles' tasks
version_added: 0.1.0
author: The stowage.openstack maintainers (!UNKNOWN)
description:
  - For this collection's own roles. What it takes and returns may change in any release.
  - It checks a host's variables, and decides what each role does with the results of its look-ups.
positional: step
options:
  _input:
    description: For V(describe), the host's variables. For the other steps, what V(describe) returned.
    type: dict
    required: true
  step:
    description: What to work out. A role's step takes the results of its look-ups as keyword arguments.
    type: str
    required: true
    choices: [describe, provision, release, move, snapshot]
"""

EXAMPLES = r"""
- name: See how the roles read an entry
  ansible.builtin.debug:
    msg: "{{ {'name': 'db1', 'volumes': [{'name': 'data', 'size': 1}]} | stowage.openstack.role_plan('describe') }}"
"""

RETURN = r"""
_value:
  description: The arguments for the role's tasks.
  type: dict
"""

from collections.abc import Callable, Mapping
from typing import Any

from ansible.errors import AnsibleFilterError

from ..module_utils._errors import Failure
from ..module_utils._guest.errors import GuestError
from ..plugin_utils._roles.description import describe_host
from ..plugin_utils._roles.move import plan_move
from ..plugin_utils._roles.provision import plan_provision
from ..plugin_utils._roles.release import plan_release
from ..plugin_utils._roles.snapshot import plan_snapshot

_STEPS: dict[str, Callable[..., Mapping[str, Any]]] = {
    "describe": describe_host,
    "provision": plan_provision,
    "release": plan_release,
    "move": plan_move,
    "snapshot": plan_snapshot,
}


def role_plan(host: Mapping[str, Any], step: str, **results: Any) -> Mapping[str, Any]:
    try:
        return _STEPS[step](host, **results)
    except GuestError as error:
        sentence = str(error)
    except Failure as failure:
        sentence = f"{failure.cause}; {failure.cure}."
    raise AnsibleFilterError(sentence)  # outside the handler, or Ansible would print the sentence twice


class FilterModule:
    def filters(self) -> dict[str, Callable[..., Any]]:
        return {"role_plan": role_plan}
