# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Nova's boot request, and the features that it needs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..._cloud.microversions import Feature, Offer
from ..._cloud.records import Volume, claimed
from ..._cloud.wire import Json
from .ingredients import Ingredients
from .wish import DiskWish, ServerWish


@dataclass(frozen=True)
class BootRequest:
    body: Json
    needs: tuple[Feature, ...]
    volume_ids: tuple[str, ...]
    """In the order in which Nova reserves them."""
    flagged_ids: frozenset[str]
    """Of the new volumes that get delete_on_termination at once."""

    def with_claim(self, token: str) -> Json:
        server = self.body["server"]
        return self.body | {"server": server | {"description": claimed(server.get("description"), token)}}


def boot_request(
    wish: ServerWish, ingredients: Ingredients, disks: Sequence[tuple[DiskWish, Volume]], offer: Offer
) -> BootRequest:
    # Nova doesn't undo its reservations when a later one is refused, so the contested ones come first.
    shared = sorted((pair for pair in disks if pair[1].is_multiattach), key=lambda pair: pair[1].id)
    ordered = shared + [pair for pair in disks if not pair[1].is_multiattach]
    mappings = [_mapping(disk, volume) for disk, volume in ordered]
    image_id = ingredients.image.id if ingredients.image else ""
    if image_id and not ingredients.own_root and (mappings or wish.new_root):
        mappings.append(_image_mapping(wish, image_id))
    networks = ingredients.networks
    needed = {
        Feature.SERVER_DESCRIPTION: True,  # it carries the claim
        Feature.NO_NETWORK: networks == () and ingredients.has_networks,
        Feature.BOOT_DEVICE_TAGS: any("tag" in entry for entry in (*mappings, *(networks or ()))),
        Feature.SERVER_TAGS: "tags" in wish.fields,
        Feature.MULTIATTACH: any(volume.is_multiattach for _disk, volume in disks),
        Feature.BOOT_VOLUME_TYPE: any("volume_type" in mapping for mapping in mappings),
    }
    needs = tuple(feature for feature, is_needed in needed.items() if is_needed)
    # From that version on the request must say something about networks. It says what silence meant before.
    word = "auto" if networks is None and ingredients.has_networks else "none"
    unnamed = word if offer.pick(needs) >= Feature.NO_NETWORK.lowest else None
    optional = {"networks": list(networks or ()) or unnamed, "block_device_mapping_v2": mappings}
    server = {
        "name": wish.name,
        "flavorRef": ingredients.flavor_id,
        "imageRef": "" if wish.new_root else image_id,
        **wish.fields,
        **{key: value for key, value in optional.items() if value},
    }
    hints = {"os:scheduler_hints": wish.scheduler_hints} if wish.scheduler_hints else {}
    flagged = frozenset(volume.id for disk, volume in disks if disk.delete_on_termination)
    return BootRequest({"server": server, **hints}, needs, tuple(volume.id for _disk, volume in ordered), flagged)


def _mapping(disk: DiskWish, volume: Volume) -> Json:
    return {
        "uuid": volume.id,
        "source_type": "volume",
        "destination_type": "volume",
        "boot_index": 0 if disk.is_root else -1,
        "delete_on_termination": bool(disk.delete_on_termination),
    } | ({"tag": disk.tag} if disk.tag else {})


def _image_mapping(wish: ServerWish, image_id: str) -> Json:
    mapping = {"uuid": image_id, "source_type": "image", "boot_index": 0}
    root = wish.new_root
    if root is None:
        return mapping | {"destination_type": "local", "delete_on_termination": True}
    mapping |= {"destination_type": "volume", "volume_size": root.size, "delete_on_termination": root.dies_with_server}
    return mapping | ({"volume_type": root.volume_type} if root.volume_type else {})
