# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Resources in the shape that openstacksdk gives them, which is what openstack.cloud returns."""

from __future__ import annotations

import inspect
from functools import cache
from importlib import import_module
from typing import Any

from .records import Record
from .wire import Json


def block_storage_shape(noun: str, record: Record) -> Json:
    """For a volume, snapshot or backup. The SDK's objects take a millisecond each, so only their fields are read."""
    shaped = {key: record.json.get(wire_name, default) for key, wire_name, default in _fields(noun)}
    for key in shaped.keys() & {"is_bootable", "is_forced"}:
        if isinstance(shaped[key], str):
            shaped[key] = shaped[key].lower() == "true"
    return shaped


def server_shape(record: Record) -> Json:
    return sdk_shape("compute.v2.server.Server", record.json)


def sdk_shape(class_name: str, row: Json) -> Json:
    return dict(_sdk_class(class_name).existing(**row).to_dict(computed=False))


@cache
def _fields(noun: str) -> list[tuple[str, str, Any]]:
    resource = _sdk_class(f"block_storage.v3.{noun}.{noun.title()}")
    defaults = resource.existing().to_dict(computed=False)
    return [(key, inspect.getattr_static(resource, key).name, default) for key, default in defaults.items()]


def _sdk_class(class_name: str) -> Any:
    module, _dot, name = class_name.rpartition(".")
    return getattr(import_module(f"openstack.{module}"), name)
