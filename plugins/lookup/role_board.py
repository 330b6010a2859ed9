# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
name: role_board
short_description: Read what the tasks of this collection's roles have found so far
version_added: 0.2.0
author: The stowage.openstack maintainers (!UNKNOWN)
description:
  - For this collection's own roles. What it takes and returns may change in any release.
options:
  _terms:
    description:
      - V(delegates) gives the hosts that talk to the cloud for the hosts that wait for a step there.
      - V(sharers) gives the other hosts of the multiattach volumes that are about to be mounted.
      - V(results) gives a dictionary, with the C(devices) and the C(copies) that roles have left for the host.
    type: list
    elements: str
    required: true
"""

EXAMPLES = r"""
- name: Show who will talk to the cloud
  ansible.builtin.debug:
    msg: "{{ query('stowage.openstack.role_board', 'delegates') }}"
"""

RETURN = r"""
_raw:
  description: Names of inventory hosts, or that dictionary.
  type: list
  elements: raw
"""

from typing import Any

from ansible.plugins.lookup import LookupBase

from ..module_utils._operations.fleet.module import STEPS
from ..plugin_utils._roles.board import cards_in_reach, lasting_results
from ..plugin_utils._roles.sharing import sharers_of


class LookupModule(LookupBase):
    def run(self, terms: list[str], variables: Any = None, **_options: Any) -> list[Any]:
        if terms == ["results"]:
            return [lasting_results(variables["inventory_hostname"])]
        cards = cards_in_reach(variables)
        if terms == ["delegates"]:
            return sorted({card.delegate for card in cards if card.host.step in STEPS})
        sharers = (sharer for _entry, _volume, sharer in sharers_of(card.host for card in cards))
        return sorted({sharer["host"] for sharer in sharers if "host" in sharer})
