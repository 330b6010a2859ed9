# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Looking up everything that a boot names, other than its volumes, so that a mistake shows before any write."""

from __future__ import annotations

import asyncio
from dataclasses import dataclass
from itertools import count

from ..._cloud.cloud import Cloud
from ..._cloud.microversions import Feature
from ..._cloud.records import Image, Record
from ..._cloud.resources import only
from ..._cloud.wire import Json
from ..._errors import Code, Failure, listed, quoted
from ..._metadata import UNBOOTED
from ..lookup import find_volume, not_found
from ..volume.wish import Source, VolumeWish
from .wish import NewRoot, Nic, ServerWish


@dataclass(frozen=True)
class Ingredients:
    flavor_id: str
    image: Image | None = None
    networks: tuple[Json, ...] | None = None
    has_networks: bool = True
    """Whether the project sees any. Looked up only where the request depends on it."""
    own_root: VolumeWish | None = None
    """The root volume to create first, where Nova can't give it its type."""


async def gather_ingredients(cloud: Cloud, wish: ServerWish) -> Ingredients:
    flavor, image, _nothing = await asyncio.gather(_flavor(cloud, wish), _image(cloud, wish), _check_names(cloud, wish))
    offer = await cloud.nova.offer()
    networks = None if wish.nics is None else tuple([await _network(cloud, nic) for nic in wish.nics])
    is_moot = bool(networks) or (networks == () and offer.has(Feature.NO_NETWORK))
    has_networks = is_moot or bool(await cloud.neutron.every("network"))
    own_root = None
    if image and wish.new_root and wish.new_root.volume_type:
        await cloud.cinder.find_type(wish.new_root.volume_type)
        if not offer.has(Feature.BOOT_VOLUME_TYPE):
            own_root = await _own_root(cloud, wish, wish.new_root, image)
    return Ingredients(flavor.id, image, networks, has_networks, own_root)


async def _flavor(cloud: Cloud, wish: ServerWish) -> Record:
    flavors = await cloud.nova.flavors()
    if wish.flavor_ram:
        fitting = [f for f in flavors if f.json["ram"] >= wish.flavor_ram and (wish.flavor_include or "") in f.name]
        flavor = min(fitting, key=lambda each: (each.json["ram"], each.name), default=None)
        wanted = f"with {wish.flavor_ram} MiB or more" + (
            f" and {quoted(wish.flavor_include)} in its name" if wish.flavor_include else ""
        )
    else:
        matches = [f for f in flavors if f.id == wish.flavor] or [f for f in flavors if f.name == wish.flavor]
        flavor, wanted = only(matches, "flavor", wish.flavor or ""), quoted(wish.flavor or "")
    if flavor is None:
        raise Failure(Code.NOT_FOUND, f"there is no flavor {wanted}", f"choose from {listed(f.name for f in flavors)}")
    return flavor


async def _image(cloud: Cloud, wish: ServerWish) -> Image | None:
    if wish.image is None:
        return None
    image = await cloud.glance.find_image(wish.image, exclude=wish.image_exclude)
    if image is None:
        raise not_found("image", wish.image)
    if wish.new_root and wish.new_root.size < image.size:
        raise Failure(Code.CANNOT_SHRINK, f"image {quoted(image.name)} needs a `volume_size` of {image.size} GiB")
    return image


async def _check_names(cloud: Cloud, wish: ServerWish) -> None:
    if (key_name := wish.fields.get("key_name")) and key_name not in await cloud.nova.key_names():
        raise not_found("key pair", key_name)
    if wish.zone and wish.zone not in (zones := await cloud.nova.zones()):
        cause = f"Nova has no availability zone {quoted(wish.zone)}"
        raise Failure(Code.NOT_FOUND, cause, f"choose from {listed(zones)}")
    for group in wish.security_groups:
        if group != "default" and not await cloud.neutron.matching("security group", group):
            raise not_found("security group", group)


async def _network(cloud: Cloud, nic: Nic) -> Json:
    found = only(await cloud.neutron.matching(nic.noun, nic.name_or_id), nic.noun, nic.name_or_id)
    if found is None:
        raise not_found(nic.noun, nic.name_or_id)
    fields = {"uuid" if nic.noun == "network" else "port": found.id, "fixed_ip": nic.address, "tag": nic.tag}
    return {key: value for key, value in fields.items() if value}


async def _own_root(cloud: Cloud, wish: ServerWish, root: NewRoot, image: Image) -> VolumeWish:
    """Takes up what an interrupted run left, but never the root that an earlier server of this name has used."""
    numbers = count(2)
    name = stem = f"{wish.name[:240]}-root"
    while found := (await find_volume(cloud.cinder, name)).volume:
        # The key doesn't prove that nobody has used it, so such a volume never gets delete_on_termination.
        if found.metadata.get(UNBOOTED) == image.id and not root.dies_with_server:
            break
        name = f"{stem}-{next(numbers)}"
    return VolumeWish(
        name,
        size=root.size,
        volume_type=root.volume_type,
        source=Source("image", image.id),
        metadata={UNBOOTED: image.id},
        preferred_zone=wish.zone,
    )
