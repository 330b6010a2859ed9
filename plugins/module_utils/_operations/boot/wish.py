# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""What a task wants of one server and its disks."""

from __future__ import annotations

import base64
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ..._cloud.wire import Json
from ..._errors import invalid, quoted
from ..._option_types import (
    FREE_TEXT,
    MAPPING,
    OFF,
    SELECTOR,
    SETTING,
    SIZE,
    aliased,
    count,
    many,
    metadata,
    option,
    text,
)
from ..._options import Options, Spec, list_of, refuse_repeats, suboptions
from ..._text import refuse_unstorable
from ..attachment.module import ATTACHMENT, TAG
from ..volume import wish as volume

_NIC_TARGETS = {"net-id": "network", "net-name": "network", "port-id": "port", "port-name": "port"}
_NIC_ADDRESSES = ("v4-fixed-ip", "v6-fixed-ip", "fixed_ip")
_LONGEST_USER_DATA = 65535 // 4 * 3  # Nova counts it in base64
_PLAIN = ("name", "flavor", "flavor_ram", "flavor_include", "image", "image_exclude", "scheduler_hints")


@dataclass(frozen=True)
class DiskWish:
    volume: volume.VolumeWish
    tag: str | None = None
    delete_on_termination: bool | None = None
    is_root: bool = False


@dataclass(frozen=True)
class NewRoot:
    size: int
    volume_type: str | None = None
    dies_with_server: bool = False


@dataclass(frozen=True)
class Nic:
    noun: str
    """`network` or `port`."""
    name_or_id: str
    address: str | None = None
    tag: str | None = None


@dataclass(frozen=True)
class ServerWish:
    name: str
    fields: Json
    """Those of Nova's request that need no look-up."""
    flavor: str | None = None
    flavor_ram: int | None = None
    flavor_include: str | None = None
    image: str | None = None
    image_exclude: str | None = None
    new_root: NewRoot | None = None
    disks: tuple[DiskWish, ...] = ()
    nics: tuple[Nic, ...] | None = None
    """None leaves the choice to the cloud, and empty means no network."""
    security_groups: tuple[str, ...] = ()
    zone: str | None = None
    scheduler_hints: Json | None = None


def wish_from(options: Options) -> ServerWish:
    if options["flavor_include"] and options["flavor"]:
        raise invalid("`flavor_include` goes with `flavor_ram`, not `flavor`", "leave it out")
    if options["network"] and options["nics"]:  # openstack.cloud's default for nics is an empty list
        raise invalid("`network` and `nics` exclude each other", "keep one of them")
    # Nova also takes zone:host:node.
    zone = (options["availability_zone"] or "").partition(":")[0] or None
    disks = [
        DiskWish(replace(volume.wish_from(entry), preferred_zone=zone), entry["tag"], entry["delete_on_termination"])
        for entry in options["volumes"] or ()
    ]
    if options["boot_volume"] is not None:
        root = volume.VolumeWish(options["boot_volume"])
        disks.insert(0, DiskWish(root, delete_on_termination=options["terminate_volume"], is_root=True))
    refuse_repeats(f"volume {quoted(disk.volume.name)}" for disk in disks if disk.volume.name)
    nics = None if options["nics"] is None else tuple(_nic(each) for entry in options["nics"] for each in entry)
    return ServerWish(
        **{name: options[name] for name in _PLAIN},
        fields=_fields(options),
        new_root=_new_root(options),
        disks=tuple(disks),
        nics=(Nic("network", options["network"]),) if options["network"] else nics,
        security_groups=tuple(options["security_groups"] or ()),
        zone=zone,
    )


def _new_root(options: Options) -> NewRoot | None:
    size = options["volume_size"]
    if not (options["boot_from_volume"] and options["image"]):
        if size or options["volume_type"]:
            cure = "add `boot_from_volume: true` and an `image`, or leave them out"
            raise invalid("`volume_size` and `volume_type` describe a new root volume", cure)
        return None
    if not size:
        raise invalid("`boot_from_volume` needs `volume_size`", "give the root volume's size in GiB")
    return NewRoot(size, options["volume_type"], options["terminate_volume"])


def _fields(options: Options) -> Json:
    fields = {name: options[name] for name in ("description", "tags", "availability_zone", "key_name", "config_drive")}
    fields["metadata"] = {key: value for key, value in (options["metadata"] or {}).items() if value is not None}
    fields["user_data"] = base64.b64encode((options["userdata"] or "").encode()).decode()
    fields["security_groups"] = [{"name": group} for group in options["security_groups"] or ()]
    # Nova accepts such a boot, fails to store the server, and leaves it building for ever.
    refuse_unstorable([options["name"], fields, [entry["tag"] for entry in options["volumes"] or ()]])
    return {key: value for key, value in fields.items() if value}


def _nic(entry: Mapping[str, str]) -> Nic:
    (target,) = entry.keys() & _NIC_TARGETS.keys()
    address = next((entry[key] for key in _NIC_ADDRESSES if key in entry), None)
    return Nic(_NIC_TARGETS[target], entry[target], address, entry.get("tag"))


def _pairs(given: Any) -> Iterable[tuple[str, Any]]:
    """Unlike ansible-core, openstack.cloud lets values in such text have spaces."""
    if isinstance(given, Mapping):
        return given.items()
    pairs = [pair.partition("=") for pair in str(given).split(",")]
    if not (isinstance(given, str) and all(sign for _key, sign, _value in pairs)):
        raise ValueError("give a mapping, or text such as key=value,key=value")
    return [(key.strip(), value.strip()) for key, _sign, value in pairs]


def _parse_nics(given: Any) -> list[dict[str, str]]:
    """One entry of the option. As text it may go on to further networks."""
    nics: list[dict[str, str]] = [{}]
    for key, value in _pairs(given):
        if isinstance(given, str) and key in _NIC_TARGETS and nics[-1].keys() & _NIC_TARGETS.keys():
            nics.append({})
        if value not in (None, ""):
            nics[-1][key] = TAG["context"]["parse"](value) if key == "tag" else text(value)
    for nic in nics:
        targets, addresses = nic.keys() & _NIC_TARGETS.keys(), nic.keys() & set(_NIC_ADDRESSES)
        if len(targets) != 1 or len(addresses) > 1 or nic.keys() - {*targets, *addresses, "tag"}:
            raise ValueError(f"give one of {', '.join(_NIC_TARGETS)}, and at most a tag and one fixed address")
    return nics


def _parse_user_data(given: Any) -> str:
    if not isinstance(given, str) or len(given.encode()) > _LONGEST_USER_DATA:
        raise ValueError(f"give text of at most {_LONGEST_USER_DATA} bytes")
    return given


_DISK_OPTIONS: Spec = {name: each for name, each in volume.ENTRY["options"].items() if name not in ("state", "cascade")}
SPEC = suboptions(
    dict.fromkeys(("flavor", "image", "network"), SELECTOR)
    | dict.fromkeys(("flavor_include", "volume_type", "availability_zone"), SETTING)
    | dict.fromkeys(("boot_from_volume", "terminate_volume", "config_drive"), OFF)
    | {
        "name": SELECTOR | {"required": True},
        "description": FREE_TEXT,
        "tags": many(TAG),
        "metadata": option("raw", lambda given: metadata(dict(_pairs(given))), aliases=["meta"]),
        "flavor_ram": count(1),
        "image_exclude": SETTING | {"default": "(deprecated)"},
        "boot_volume": aliased(SELECTOR, "root_volume"),
        "volume_size": SIZE,
        "volumes": list_of(volume.ENTRY | {"options": _DISK_OPTIONS | ATTACHMENT}, plain="name", blank="unset"),
        "nics": many(option("raw", _parse_nics)),
        "security_groups": many(SETTING),
        "scheduler_hints": MAPPING,
        "key_name": SETTING | {"no_log": False},
        "userdata": option("str", _parse_user_data, no_log=True),
    },
    mutually_exclusive=[["flavor", "flavor_ram"], ["image", "boot_volume"]],
    required_one_of=[["flavor", "flavor_ram"], ["boot_volume", "image"]],
)
