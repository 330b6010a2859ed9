# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Which API version each feature needs, and the choice of one version for one request."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from .._errors import Code, Failure


class Service(Enum):
    """The value is the service's type in the catalog."""

    CINDER = "block-storage"
    NOVA = "compute"
    GLANCE = "image"
    NEUTRON = "network"
    KEYSTONE = "identity"

    def __str__(self) -> str:
        return self.name.title()


class Version(NamedTuple):
    major: int
    minor: int

    def __str__(self) -> str:
        return f"{self.major}.{self.minor}"


def parse_version(text: str) -> Version:
    return Version(*map(int, text.split(".")))


class Feature(Enum):
    """docs/microversions.md is generated from these."""

    VOLUME_MESSAGES = ("telling why an operation failed", "3.3", "Newton")
    MESSAGE_FILTERS = ("telling that without reading all of the project's messages", "3.5", "Newton")
    MANAGEABLE_VOLUMES = ("managing a volume that is already on the storage", "3.8", "Newton")
    BACKUP_UPDATE = ("changing a backup's description, and one backup for a name among rivals", "3.9", "Newton")
    VOLUME_GROUPS = ("showing a volume's group", "3.13", "Newton")
    BACKUP_PROJECT = ("showing a backup's project to an operator", "3.18", "Ocata")
    ATTACHMENT_RECORDS = ("reading and removing attachment records", "3.27", "Ocata")
    SNAPSHOT_OWNER = ("showing a snapshot's user", "3.41", "Pike")
    ONLINE_EXTEND = ("growing an attached volume", "3.42", "Pike")
    BACKUP_METADATA = ("metadata or a series on a backup", "3.43", "Pike")
    VOLUME_FROM_BACKUP = ("creating a volume from a backup", "3.47", "Queens")
    VOLUME_SERVICE = ("seeing whether a volume has reached its back end", "3.48", "Queens")
    BACKUP_OWNER = ("showing a backup's user", "3.56", "Rocky")
    VOLUME_TYPE_ID = ("showing a volume's type id", "3.63", "Wallaby")
    CONSUMES_QUOTA = ("showing which volumes are Cinder's own", "3.65", "Xena")
    ENCRYPTED_TRANSFER = ("transferring an encrypted volume", "3.70", "Zed")

    SERVER_LOCKS = ("showing a server's lock and which volumes die with it", "2.9", "Liberty")
    SERVER_DESCRIPTION = ("booting a server", "2.19", "Mitaka")
    SHELVED_ATTACH = ("attaching and detaching on a shelved server", "2.20", "Mitaka")
    DELETED_SERVER_ACTIONS = ("proving that a server was deleted", "2.21", "Mitaka")
    NO_NETWORK = ("booting without a network", "2.37", "Newton")
    BOOT_DEVICE_TAGS = ("a tag on a volume or port at boot", "2.42", "Ocata")
    EMBEDDED_FLAVOR = ("showing a server's flavor in full", "2.47", "Pike")
    ATTACH_TAG = ("a tag on an attachment", "2.49", "Pike")
    ACTION_EVENTS = ("showing the steps of a server's action", "2.51", "Pike")
    SERVER_TAGS = ("tags on a server at boot", "2.52", "Pike")
    MULTIATTACH = ("using a multiattach volume", "2.60", "Queens")
    BOOT_VOLUME_TYPE = ("having Nova create a root volume of a given type", "2.67", "Stein")
    DOWN_CELLS = ("noticing that a cell is down, so that its servers aren't taken as absent", "2.69", "Stein")
    SHOW_ATTACH_TAG = ("showing an attachment's tag", "2.70", "Stein")
    SERVER_GROUPS = ("showing a server's group", "2.71", "Stein")
    ATTACH_DELETE_FLAG = ("setting delete_on_termination when attaching", "2.79", "Train")
    ACTION_DETAILS = ("showing the kind of error in a server's action, where policy allows", "2.84", "Ussuri")
    CHANGE_DELETE_FLAG = ("changing delete_on_termination", "2.85", "Ussuri")
    ATTACH_REFUSALS = ("hearing why an attach is refused", "2.1", "Kilo", "2.100")

    def __init__(self, description: str, lowest: str, release: str, highest: str | None = None) -> None:
        self.description = description
        self.lowest = parse_version(lowest)
        self.highest = parse_version(highest) if highest else None
        self.release = release
        self.service = Service.NOVA if self.lowest.major == 2 else Service.CINDER


@dataclass(frozen=True)
class Offer:
    """The range of microversions that a service advertises."""

    lowest: Version
    highest: Version

    def has(self, feature: Feature) -> bool:
        return feature.lowest <= self.highest and self.lowest <= (feature.highest or self.highest)

    def pick(self, needs: Iterable[Feature] = (), wants: Iterable[Feature] = ()) -> Version:
        """The lowest version that has all of `needs`, and those of `wants` that fit beside them."""
        left = self
        # The most demanding first, so that an error names the version that would do for all.
        for feature in sorted(needs, key=lambda feature: feature.lowest, reverse=True):
            if not left.has(feature):
                raise Failure(
                    Code.UNSUPPORTED,
                    f"{feature.description} needs {feature.service} API {describe_range(feature)}, "
                    f"and this cloud offers {self.lowest} to {self.highest}",
                )
            left = left._narrowed(feature)
        for feature in wants:
            if left.has(feature):
                left = left._narrowed(feature)
        return left.lowest

    def _narrowed(self, feature: Feature) -> Offer:
        return Offer(max(self.lowest, feature.lowest), min(self.highest, feature.highest or self.highest))


def describe_range(feature: Feature) -> str:
    return f"{feature.lowest} ({feature.release}) " + (f"to {feature.highest}" if feature.highest else "or later")
