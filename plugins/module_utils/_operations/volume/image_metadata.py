# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The module `volume_image_metadata`."""

from __future__ import annotations

from ..._cloud.api import path_of
from ..._cloud.wire import Json
from ..._engine.context import TaskContext
from ..._engine.job import Plan
from ..._errors import quoted
from ..._option_types import SELECTOR, TEXT_BY_KEY
from ..._options import Options, suboptions
from ..lookup import Named, VolumeFinder, assumed
from ..plain import Call, CallJob, differing, overlaid, plain_operation
from ..states import until_ready
from .module import located_shape

_KEY = "volume_image_metadata"
_ENTRY = suboptions(
    {"volume": SELECTOR, "image_metadata": TEXT_BY_KEY}, required_one_of=[["volume"], ["image_metadata"]]
)


class ImageMetadataJob(CallJob[Named]):
    def __init__(self, context: TaskContext, entry: Options) -> None:
        self._name, self._wanted = entry["volume"], entry["image_metadata"]
        super().__init__(context, f"set the image metadata of volume {quoted(self._name)}", self._name)
        self._finder = VolumeFinder(context.cloud.cinder)

    async def observe(self) -> Named:
        return await self._finder.find(self._name)

    def plan(self, seen: Named) -> Plan[Named, Call]:
        if seen.unsettled:
            return Plan(seen, busy=seen.unsettled)
        if seen.volume is None:
            return Plan(seen, assumption=assumed("volume", self._name, is_check=self.context.assumes))
        found, path = self.view(seen), path_of("volumes", seen.volume.id, "action")
        changed = differing(self._wanted, found)
        calls = [
            Call(f"remove {key}", "POST", path, {"os-unset_image_metadata": {"key": key}})
            for key, value in changed.items()
            if value is None
        ]
        if new := overlaid({}, changed):
            calls.append(Call("set it", "POST", path, {"os-set_image_metadata": {"metadata": new}}))
        # Cinder copies the image's own keys when it has filled the volume.
        busy = until_ready(seen.volume) if calls else None
        return Plan(Named(seen.volume.having(**{_KEY: overlaid(found, changed)})), tuple(calls), busy)

    def identity(self, seen: Named) -> str | None:
        return seen.volume.id if seen.volume else None

    def view(self, seen: Named) -> Json:
        return dict(seen.volume.json.get(_KEY) or {}) if seen.volume else {}

    def returned(self) -> Json | None:
        return located_shape(self.cloud, self.seen.volume if self.seen else None)


OPERATION = plain_operation(
    "set image metadata", _ENTRY, ImageMetadataJob, returns="volume", list_name="volumes", plain="volume"
)
