# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Where each host stands in a role. The role's tasks are separate forks, so they keep it in a file for each host."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ansible import constants

from ...module_utils._operations.fleet.host import FleetHost
from .telling import results_of

TICKET = "_common_host"
"""The variable in which the first task of a role registers its `run` and `is_together`."""
_EVERY_RUN = ""


@dataclass
class Card:
    run: str
    """Tells this use of a role from earlier ones in the same playbook."""
    host: FleetHost
    delegate: str = "localhost"
    route: str = ""
    """The vault's key to the host's login and environment. Hosts that have the same one are served together."""
    is_cloud_at_hand: bool = False
    """Whether its steps in the cloud run inside the controller, so that any task can take one."""

    def save(self) -> None:
        _append(_path(self.run, self.host.name), vars(self) | {"host": vars(self.host)})
        if results := results_of(self.host):
            _append(_path(_EVERY_RUN, self.host.name), lasting_results(self.host.name) | results)


def lasting_results(host: str) -> dict[str, Any]:
    """The `devices` and the `copies` from the host's latest roles that have any."""
    return _latest(_path(_EVERY_RUN, host))


def own_card(variables: Mapping[str, Any]) -> Card | None:
    """None for a host that the role has passed over, as when it is imported with `run_once`."""
    return _load(variables[TICKET]["run"], variables["inventory_hostname"])


def cards_in_reach(variables: Mapping[str, Any]) -> list[Card]:
    """Those of the hosts that this host acts for, in a task that runs once for all that are together."""
    ticket = variables.get(TICKET) or {}
    if "run" not in ticket:  # the role is skipped on this host
        return []
    names = variables["ansible_play_batch"] if ticket["is_together"] else [variables["inventory_hostname"]]
    return [card for name in names if (card := _load(ticket["run"], name))]


def _load(run: str, name: str) -> Card | None:
    fields = _latest(_path(run, name))
    return Card(host=FleetHost(**fields.pop("host")), **fields) if fields else None


def _append(path: Path, value: Mapping[str, Any]) -> None:
    """ext4 flushes a file that is rewritten, which takes milliseconds."""
    with path.open("a") as file:
        print(json.dumps(value), file=file)


def _latest(path: Path) -> dict[str, Any]:
    """The last line may be one that another fork is still writing."""
    lines = path.read_text().split("\n")[:-1] if path.exists() else []
    return dict(json.loads(lines[-1])) if lines else {}


def _path(run: str, name: str) -> Path:
    digest = hashlib.sha256(f"{run} {name}".encode()).hexdigest()
    return Path(constants.DEFAULT_LOCAL_TMP, f"stowage-{digest}")  # type: ignore[attr-defined]
