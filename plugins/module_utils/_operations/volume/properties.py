# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""A volume's plain properties. One line here gives the option, the comparison, the write, the preview and the diff."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ..._cloud.cinder import Cinder
from ..._cloud.records import Volume
from ..._cloud.wire import Reply
from ..._option_types import FLAG, FREE_TEXT, SELECTOR, Option, aliased


@dataclass(frozen=True)
class Property:
    option: Option
    key: str
    """Cinder's name for it."""
    action: str | None = None
    """The volume action that sets it. Without one it is a field of a create and of an update."""
    is_in_metadata: bool = False
    needs_detach: bool = False

    def read(self, volume: Volume) -> Any:
        value = (volume.metadata if self.is_in_metadata else volume.json).get(self.key)
        return str(value).lower() == "true" if self.option["type"] == "bool" else value or ""

    def predict(self, volume: Volume, value: Any) -> Volume:
        if self.is_in_metadata:
            return volume.having(metadata=volume.metadata | {self.key: str(value)})
        return volume.having(**{self.key: value})

    async def write(self, cinder: Cinder, volume: Volume, value: Any) -> Reply:
        if self.action:
            return await cinder.act_on(volume.id, self.action, {self.key: value})
        return await cinder.update_volume(volume.id, **{self.key: value})


PROPERTIES = {
    "name": Property(aliased(SELECTOR, "display_name"), "name"),
    "description": Property(aliased(FREE_TEXT, "display_description"), "description"),
    "is_bootable": Property(aliased(FLAG, "bootable"), "bootable", "os-set_bootable"),
    "is_readonly": Property(FLAG, "readonly", "os-update_readonly_flag", is_in_metadata=True, needs_detach=True),
}
