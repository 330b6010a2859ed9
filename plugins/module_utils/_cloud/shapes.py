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
    class_name = f"block_storage.v3.{noun}.{noun.title()}"
    shaped = {key: record.json.get(wire_name, default) for key, wire_name, default in _fields(class_name)}
    for key in shaped.keys() & {"is_bootable", "is_forced"}:
        if isinstance(shaped[key], str):
            shaped[key] = shaped[key].lower() == "true"
    return shaped


def server_shape(record: Record) -> Json:
    return sdk_shape("compute.v2.server.Server", record.json)


def image_shape(record: Record) -> Json:
    """Users choose the names of an image's properties, so those can't pass through the SDK's arguments."""
    fields = _fields("image.v2.image.Image")
    known = {"self", *(wire_name for _key, wire_name, _default in fields)}
    properties = {key: value for key, value in record.json.items() if key not in known}
    return {key: record.json.get(wire_name, default) for key, wire_name, default in fields} | {"properties": properties}


def sdk_shape(class_name: str, row: Json) -> Json:
    return dict(_sdk_class(class_name).existing(**row).to_dict(computed=False))


@cache
def _fields(class_name: str) -> list[tuple[str, str, Any]]:
    resource = _sdk_class(class_name)
    defaults = resource.existing().to_dict(computed=False)
    return [(key, inspect.getattr_static(resource, key).name, default) for key, default in defaults.items()]


def _sdk_class(class_name: str) -> Any:
    module, _dot, name = class_name.rpartition(".")
    return getattr(import_module(f"openstack.{module}"), name)
