# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The traces by which other software marks a volume as its own. To that software, unattached is not unwanted."""

from __future__ import annotations

import re

from ..._cloud.records import Volume

_ID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
# Each owner's metadata keys and names.
_TRACES = {
    "kubernetes": (r"cinder\.csi\.openstack\.org/|csi\.storage\.k8s\.io/|kubernetes\.io/created-for/", rf".*pvc-{_ID}"),
    "juju": (r"juju-(?:model-uuid|controller-uuid|storage-instance)", r"(?!)"),
    "trove": (r"(?!)", rf"(?:trove|datastore)-{_ID}"),
    "manila": (r"(?!)", rf"manila-share-{_ID}"),
    "glance": (r"glance_image_id|image_owner", rf"image-{_ID}"),
    "cinder": (r"(?!)", rf"backup-vol-{_ID}"),
}
_KEYS = re.compile("|".join(f"(?P<{owner}>{keys})" for owner, (keys, _names) in _TRACES.items()))
_NAMES = re.compile("|".join(f"(?P<{owner}>{names})" for owner, (_keys, names) in _TRACES.items()))

THE_CLOUDS_OWN = {"glance": "It backs an image.", "cinder": "Cinder made it for its own use."}
INCLUDABLE = tuple(owner for owner in _TRACES if owner not in THE_CLOUDS_OWN)


def owners_of(volume: Volume) -> set[str]:
    matches = (_NAMES.fullmatch(volume.name), *map(_KEYS.match, volume.metadata))
    owners = {match.lastgroup for match in matches if match and match.lastgroup}
    return owners | ({"cinder"} if volume.json.get("consumes_quota") is False else set())
