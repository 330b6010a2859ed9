# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The module `role_cloud`: one step of a role, in one cloud, for many hosts."""

from __future__ import annotations

import json

from ..._cloud.preview import RESULT_KEY
from ..._cloud.wire import Json
from ..._engine.context import TaskContext
from ..._option_types import SETTING, many, option
from ..._options import suboptions
from ..operation import Operation
from .adopt import list_holdings
from .drift import compare
from .host import FleetHost
from .move import check_move, move
from .provision import provision, take_back
from .release import check_release, release
from .restore import stage, swap
from .restore_check import check_restore
from .snapshot import check_snapshot, keep, take
from .verify import clear_scratch, fill_scratch

STEPS = {
    step.__name__: step
    for step in (
        provision,
        take_back,
        check_release,
        release,
        check_move,
        move,
        check_snapshot,
        take,
        keep,
        check_restore,
        stage,
        swap,
        fill_scratch,
        clear_scratch,
        compare,
        list_holdings,
    )
}
TOLD = ("names", "actions", "remarks", "warnings", "failures", "diffs", "rows")


async def _perform(context: TaskContext) -> Json:
    hosts = [FleetHost(**each) for each in json.loads(context.options["hosts"])]
    context.follows_other_tasks = not context.options["is_whole_playbook"]
    await STEPS[hosts[0].step](context, hosts)
    removals = {key: value for host in hosts for key, value in host.found.pop("removals", {}).items()}
    # Secrets are masked in what is told, but never under the key `state`.
    return {
        "changed": False,
        RESULT_KEY: removals,
        "hosts": [
            {"state": {"step": host.step, "found": host.found}, **{key: getattr(host, key) for key in TOLD}}
            for host in hosts
        ],
    }


_SPEC = suboptions({"hosts": option("str"), "other_servers": many(SETTING), "is_whole_playbook": option("bool")})
OPERATION = Operation("work in the cloud", _SPEC, _perform)
