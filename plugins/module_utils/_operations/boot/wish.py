# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""What a task wants of one server and its disks."""

from __future__ import annotations

import base64
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ..._cloud.wire import Json
from ..._errors import invalid, quoted
from ..._options import Options, Spec, at_least, metadata_of, refuse_repeats, refuse_unstorable, short_text
from ..attachment.main import ATTACHMENT, tag_of
from ..lookup import reference
from ..volume import wish as volume

_DISK: Spec = {name: spec for name, spec in volume.ITEM.items() if name not in ("state", "cascade")} | ATTACHMENT
OPTIONS: Spec = {
    "name": {"type": "str", "required": True},
    "description": {"type": "str"},
    "tags": {"type": "list", "elements": "str"},
    "metadata": {"type": "raw", "aliases": ["meta"]},
    "flavor": {"type": "str"},
    "flavor_ram": {"type": "int"},
    "flavor_include": {"type": "str"},
    "image": {"type": "str"},
    "image_exclude": {"type": "str", "default": "(deprecated)"},
    "boot_volume": {"type": "str", "aliases": ["root_volume"]},
    "boot_from_volume": {"type": "bool", "default": False},
    "volume_size": {"type": "int"},
    "volume_type": {"type": "str"},
    "terminate_volume": {"type": "bool", "default": False},
    "volumes": {"type": "list", "elements": "dict", "options": _DISK},
    "network": {"type": "str"},
    "nics": {"type": "list", "elements": "raw"},
    "security_groups": {"type": "list", "elements": "str"},
    "availability_zone": {"type": "str"},
    "scheduler_hints": {"type": "dict"},
    "key_name": {"type": "str", "no_log": False},
    "userdata": {"type": "str"},
    "config_drive": {"type": "bool", "default": False},
}

_NIC_TARGETS = {"net-id": "network", "net-name": "network", "port-id": "port", "port-name": "port"}
_NIC_ADDRESSES = ("v4-fixed-ip", "v6-fixed-ip", "fixed_ip")
_LONGEST_USER_DATA = 65535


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


def wish_from(options: Options, *, is_check: bool) -> ServerWish:
    if options["image"] and not options["boot_volume"]:
        options = {**options, "boot_volume": None}
    _exactly_one(options, "flavor", "flavor_ram")
    _exactly_one(options, "image", "boot_volume")
    if options["flavor_include"] and options["flavor"]:
        raise invalid("`flavor_include` goes with `flavor_ram`, not `flavor`", "leave it out")
    # Nova also takes zone:host:node.
    zone = (options["availability_zone"] or "").partition(":")[0] or None
    disks = [_disk(entry, zone, is_check=is_check) for entry in options["volumes"] or ()]
    if options["boot_volume"] is not None:
        root = volume.VolumeWish(reference(options, "boot_volume", is_check=is_check))
        disks.insert(0, DiskWish(root, delete_on_termination=options["terminate_volume"], is_root=True))
    refuse_repeats(f"volume {quoted(disk.volume.name)}" for disk in disks if disk.volume.name)
    return ServerWish(
        name=reference(options, "name", is_check=False),
        fields=_fields(options),
        flavor=options["flavor"],
        flavor_ram=at_least(options, "flavor_ram", 1),
        flavor_include=options["flavor_include"],
        image=options["image"],
        image_exclude=options["image_exclude"],
        new_root=_new_root(options),
        disks=tuple(disks),
        nics=_nics(options),
        security_groups=tuple(options["security_groups"] or ()),
        zone=zone,
        scheduler_hints=options["scheduler_hints"],
    )


def _exactly_one(options: Options, first: str, second: str) -> None:
    if (options[first] is None) == (options[second] is None):
        raise invalid(f"it needs either `{first}` or `{second}`", "give exactly one of them")


def _disk(entry: Options, zone: str | None, *, is_check: bool) -> DiskWish:
    wish = volume.wish_from({**entry, "state": "present", "cascade": False}, is_check=is_check)
    return DiskWish(replace(wish, preferred_zone=zone), tag_of(entry), entry["delete_on_termination"])


def _new_root(options: Options) -> NewRoot | None:
    size = at_least(options, "volume_size", 1)
    if not (options["boot_from_volume"] and options["image"]):
        if size or options["volume_type"]:
            cure = "add `boot_from_volume: true` and an `image`, or leave them out"
            raise invalid("`volume_size` and `volume_type` describe a new root volume", cure)
        return None
    if not size:
        raise invalid("`boot_from_volume` needs `volume_size`", "give the root volume's size in GiB")
    return NewRoot(size, options["volume_type"], options["terminate_volume"])


def _fields(options: Options) -> Json:
    user_data = base64.b64encode((options["userdata"] or "").encode()).decode()
    if len(user_data) > _LONGEST_USER_DATA:
        raise invalid(f"`userdata` comes to {len(user_data)} bytes in base64", f"keep it to {_LONGEST_USER_DATA}")
    metadata = metadata_of(_pairs("metadata", options["metadata"] or {}), reserved=())
    fields = {
        "description": short_text(options, "description"),
        "tags": [tag_of({"tag": tag}) for tag in options["tags"] or ()],
        "metadata": {key: value for key, value in metadata.items() if value is not None},
        "availability_zone": options["availability_zone"],
        "key_name": options["key_name"],
        "user_data": user_data,
        "config_drive": options["config_drive"],
        "security_groups": [{"name": group} for group in options["security_groups"] or ()],
    }
    # Nova accepts such a boot, fails to store the server, and leaves it building for ever.
    refuse_unstorable([options["name"], fields, [entry["tag"] for entry in options["volumes"] or ()]])
    return {key: value for key, value in fields.items() if value}


def _pairs(option: str, given: Any) -> Mapping[str, Any]:
    return given if isinstance(given, Mapping) else dict(_split_pairs(option, given))


def _split_pairs(option: str, text: Any) -> Iterator[tuple[str, str]]:
    for pair in str(text).split(","):
        key, has_value, value = pair.partition("=")
        if not (has_value and isinstance(text, str)):
            raise invalid(f"`{option}` has {quoted(pair[:100])}", "give a mapping, or text such as key=value,key=value")
        yield key.strip(), value.strip()


def _nics(options: Options) -> tuple[Nic, ...] | None:
    if options["network"] and options["nics"]:
        raise invalid("`network` and `nics` exclude each other", "give one or the other")
    if options["network"]:
        return (Nic("network", options["network"]),)
    if options["nics"] is None:
        return None
    entries: list[dict[str, Any]] = []
    for given in options["nics"]:
        entries.append(dict(given) if isinstance(given, Mapping) else {})
        for key, value in () if isinstance(given, Mapping) else _split_pairs("nics", given):
            if key in _NIC_TARGETS and entries[-1].keys() & _NIC_TARGETS.keys():  # the text goes on to the next
                entries.append({})
            entries[-1][key] = value
    return tuple(map(_nic, entries))


def _nic(given: Mapping[str, Any]) -> Nic:
    entry = {key: str(value).strip() for key, value in given.items() if value not in (None, "")}
    targets = entry.keys() & _NIC_TARGETS.keys()
    addresses = [entry[key] for key in _NIC_ADDRESSES if key in entry]
    if len(targets) != 1 or len(addresses) > 1 or entry.keys() - {*_NIC_TARGETS, *_NIC_ADDRESSES, "tag"}:
        cure = f"give one of {', '.join(_NIC_TARGETS)}, and at most a tag and one of {', '.join(_NIC_ADDRESSES)}"
        raise invalid(f"an entry of `nics` has the keys {quoted(', '.join(entry))}", cure)
    (target,) = targets
    return Nic(_NIC_TARGETS[target], entry[target], next(iter(addresses), None), tag_of({"tag": entry.get("tag")}))
