# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The module `volume_retype`."""

from __future__ import annotations

from ..._cloud.wire import Json
from ..._engine.context import TaskContext
from ..._errors import Code, Failure, quoted
from ..._option_types import SELECTOR, aliased, choice
from ..._options import Options, suboptions
from ..plain import plain_operation
from .job import VolumeJob
from .module import located_shape
from .wish import VolumeWish

_ENTRY = suboptions(
    {"volume": aliased(SELECTOR, "name"), "new_type": SELECTOR, "migration_policy": choice("never", "on-demand")},
    required_one_of=[["volume"], ["new_type"]],
)


class RetypeJob(VolumeJob):
    def __init__(self, context: TaskContext, entry: Options) -> None:
        retype = "migrate" if entry["migration_policy"] == "on-demand" else "in_place"
        super().__init__(context, VolumeWish(entry["volume"], volume_type=entry["new_type"], retype=retype))
        self.tracker.goal = f"retype volume {quoted(entry['volume'])}"

    async def check(self) -> None:
        await super().check()
        self._reword(Code.NOT_FOUND, "give a `size`", "check the name")

    async def converge(self) -> None:
        await super().converge()
        self._reword(Code.ROLLED_BACK, "`retype", "set `migration_policy: on-demand` if the data may move")

    def _reword(self, code: Code, of_volume: str, cure: str) -> None:
        """For advice that names an option of the module `volume`."""
        if (failure := self.tracker.failure) and failure.code is code and of_volume in failure.cure:
            self.tracker.failure = Failure(code, failure.cause, cure, request_id=failure.request_id)

    def returned(self) -> Json | None:
        return located_shape(self.cloud, self.volume)


OPERATION = plain_operation(
    "retype volumes",
    _ENTRY,
    RetypeJob,
    returns="volume",
    list_name="volumes",
    plain="volume",
    defaults={"migration_policy": "never"},
)
