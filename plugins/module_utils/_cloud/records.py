# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Typed, read-only views of the JSON that the services send. They cost nothing until a field is read."""

from __future__ import annotations

import math
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timezone
from typing import Any, ClassVar, TypeVar

from .._metadata import CLAIM, ORIGIN, PROTECTED, REPLACES, RESTORED, SCRATCH, SERIES, TAKEN_AT
from .._option_types import is_id
from .._text import LONGEST_TEXT
from .wire import Json

_Self = TypeVar("_Self", bound="Record")

_CLAIMED = re.compile(rf"{CLAIM}=([0-9a-f]{{32}})")
_GIB = 2**30
VOLUMES_ATTACHED = "os-extended-volumes:volumes_attached"


def parse_time(text: str) -> datetime:
    """The services give UTC, with or without saying so."""
    return datetime.fromisoformat(text.removesuffix("Z")).replace(tzinfo=timezone.utc)


def claimed(description: str | None, token: str) -> str:
    """The description of a snapshot, backup or server whose name isn't settled yet."""
    return f"{CLAIM}={token} {description or ''}"[:LONGEST_TEXT].strip()


@dataclass(frozen=True)
class Record:
    json: Json

    @property
    def id(self) -> str:
        """Empty for a resource that a plan only predicts."""
        return str(self.json.get("id") or "")

    @property
    def name(self) -> str:
        return str(self.json.get("name") or "")

    @property
    def status(self) -> str:
        return str(self.json.get("status") or "")

    @property
    def metadata(self) -> dict[str, str]:
        return self.json.get("metadata") or {}

    @property
    def description(self) -> str:
        return str(self.json.get("description") or "")

    @property
    def claim(self) -> str | None:
        """The token of the run that made it, until its name is settled.

        It isn't in the metadata, which Nova locks during a build and Cinder writes back when a snapshot is done.
        """
        found = _CLAIMED.match(self.description)
        return found[1] if found else None

    @property
    def is_claim(self) -> bool:
        return self.claim is not None

    @property
    def is_in_error(self) -> bool:
        return self.status.lower().startswith("error")

    @property
    def is_being_deleted(self) -> bool:
        return self.status in ("deleting", "unmanaging")

    @property
    def takes_updates(self) -> bool:
        """Whether a new name or description would last."""
        return True

    @property
    def is_shadow(self) -> bool:
        """Whether the cloud made it for its own work, under the name of another resource."""
        return False

    @property
    def created_at(self) -> datetime:
        return parse_time(self.json.get("created_at") or self.json["created"])

    @property
    def updated_at(self) -> datetime:
        text = self.json.get("updated_at") or self.json.get("updated")
        return parse_time(text) if text else self.created_at

    def having(self: _Self, **fields: Any) -> _Self:
        return type(self)(self.json | fields)


class Stored(Record):
    """A volume, or something that a volume can be made from."""

    @property
    def size(self) -> int:
        return int(self.json.get("size") or 0)

    def _keys_after(self, start: str, volume_id: str) -> list[str]:
        own = (key for key, value in self.metadata.items() if value == volume_id)
        return sorted(key.removeprefix(start) for key in own if key.startswith(start))


class Volume(Stored):
    @property
    def replaced_ids(self) -> list[str]:
        """The volumes whose place it has taken through restores. Their series go on in it."""
        return self._keys_after(REPLACES, self.id)

    @property
    def restore_tags(self) -> list[str]:
        """Names the restore that filled it, if one did."""
        return self._keys_after(RESTORED, self.id)

    @property
    def volume_type(self) -> str:
        return str(self.json.get("volume_type") or "")

    @property
    def zone(self) -> str:
        return str(self.json.get("availability_zone") or "")

    @property
    def project_id(self) -> str | None:
        return self.json.get("os-vol-tenant-attr:tenant_id")

    @property
    def group_id(self) -> str | None:
        return self.json.get("group_id") or self.json.get("consistencygroup_id")

    @property
    def is_bootable(self) -> bool:
        return str(self.json.get("bootable")).lower() == "true"

    @property
    def is_multiattach(self) -> bool:
        return bool(self.json.get("multiattach"))

    @property
    def has_source(self) -> bool:
        """Whether Cinder records that it was filled from an image, a snapshot, a backup or another volume."""
        is_a_copy = any(self.json.get(key) for key in ("snapshot_id", "source_volid", "volume_image_metadata"))
        return is_a_copy or "src_backup_id" in self.metadata

    @property
    def claim(self) -> str | None:
        return self.metadata.get(CLAIM)

    @property
    def migration(self) -> str:
        """Cinder shows this only to an admin."""
        return str(self.json.get("migration_status") or self.json.get("os-vol-mig-status-attr:migstat") or "")

    @property
    def is_migrating(self) -> bool:
        return self.migration in ("starting", "migrating", "completing")

    @property
    def is_shadow(self) -> bool:
        """A migration copies into a twin, and at its end the twin stands for the old data until that is deleted."""
        return self.migration.startswith("target:") or bool(re.fullmatch(r"migration src for \S{36}", self.description))

    @property
    def is_scratch(self) -> bool:
        """A clone of a snapshot, made only to be backed up. A restore brings the key along, but not the snapshot."""
        snapshot_id = self.json.get("snapshot_id")
        return bool(snapshot_id) and SCRATCH in self.metadata and self.name.startswith(f"{SCRATCH}-{snapshot_id}")

    @property
    def is_protected(self) -> bool:
        """The key holds the volume's id, so that the copy which a restore brings along means nothing."""
        owner = self.metadata.get(PROTECTED)
        return owner is not None and (owner == self.id or not is_id(owner))

    @property
    def attachments(self) -> dict[str, Json]:
        """Completed attachments, by server id. One made without Nova goes by its host's name."""
        entries = self.json.get("attachments") or ()
        return {entry.get("server_id") or entry.get("host_name") or "": entry for entry in entries}

    @property
    def records(self) -> list[AttachmentRecord]:
        """Those of the completed attachments."""
        common = {"status": "attached", "volume_id": self.id}
        return [
            AttachmentRecord(common | {"id": entry.get("attachment_id"), "instance": entry.get("server_id")})
            for entry in self.json.get("attachments") or ()
        ]


class Copy(Stored):
    """A snapshot or a backup."""

    noun: ClassVar[str]

    @property
    def volume_id(self) -> str:
        return str(self.json.get("volume_id") or "")

    @property
    def origin_id(self) -> str:
        """The volume whose data it holds. That isn't `volume_id` for a backup that was made from a scratch volume."""
        return self.metadata.get(ORIGIN) or self.volume_id

    @property
    def replaced_ids(self) -> list[str]:
        """Those of its volume, when it was taken."""
        return self._keys_after(REPLACES, self.origin_id)

    @property
    def taken_at(self) -> datetime:
        """The time of its data, which for a backup of a snapshot is that of the snapshot."""
        with suppress(ValueError):
            return parse_time(self.metadata.get(TAKEN_AT) or self.json.get("data_timestamp") or "")
        return self.created_at

    @property
    def series(self) -> str | None:
        return self.metadata.get(SERIES)

    @property
    def snapshot_id(self) -> str | None:
        """Of the snapshot that a backup was made from directly."""
        return self.json.get("snapshot_id")

    @property
    def is_good(self) -> bool:
        """A good copy is in one of the last two states while something reads it."""
        return self.status in ("available", "restoring", "backing-up")

    @property
    def is_incremental(self) -> bool:
        return bool(self.json.get("is_incremental"))

    @property
    def has_dependents(self) -> bool:
        return bool(self.json.get("has_dependent_backups"))


class Snapshot(Copy):
    noun = "snapshot"


class Backup(Copy):
    noun = "backup"


class Image(Stored):
    @property
    def size(self) -> int:
        """The smallest volume that holds it, in GiB."""
        content = max(self.json.get("virtual_size") or 0, self.json.get("size") or 0)
        return max(math.ceil(content / _GIB), int(self.json.get("min_disk") or 0), 1)


class VolumeType(Record):
    @property
    def is_public(self) -> bool:
        return bool(self.json.get("is_public", True))

    @property
    def extra_specs(self) -> dict[str, str]:
        return self.json.get("extra_specs") or {}

    @property
    def is_multiattach(self) -> bool | None:
        """None where the cloud hides extra specs, as all did from members before Xena."""
        specs = self.json.get("extra_specs")
        return None if specs is None else specs.get("multiattach", "").strip() == "<is> True"


class AttachmentRecord(Record):
    """Cinder's record of a hold on a volume, from its reservation on."""

    @property
    def volume_id(self) -> str:
        return str(self.json["volume_id"])

    @property
    def server_id(self) -> str:
        return str(self.json.get("instance") or "")


class Server(Record):
    @property
    def task(self) -> str | None:
        return self.json.get("OS-EXT-STS:task_state")

    @property
    def zone(self) -> str:
        return str(self.json.get("OS-EXT-AZ:availability_zone") or "")

    @property
    def is_locked(self) -> bool:
        return bool(self.json.get("locked"))

    @property
    def is_being_deleted(self) -> bool:
        return self.task in ("deleting", "soft-deleting") or self.status == "DELETED"

    @property
    def takes_updates(self) -> bool:
        """Until a host has the server, an update reaches only the build request, which Nova then throws away."""
        return self.task != "scheduling"

    @property
    def has_run(self) -> bool:
        return bool(self.json.get("OS-SRV-USG:launched_at"))

    @property
    def is_offloaded(self) -> bool:
        return self.status == "SHELVED_OFFLOADED"

    @property
    def fault(self) -> str:
        return str((self.json.get("fault") or {}).get("message") or "")

    @property
    def volumes(self) -> dict[str, bool]:
        """The id of each volume that Nova lists, attaches under way included, and whether it dies with the server."""
        entries = self.json.get(VOLUMES_ATTACHED) or ()
        return {entry["id"]: bool(entry.get("delete_on_termination")) for entry in entries}

    def times_listed(self, volume_id: str) -> int:
        return [entry["id"] for entry in self.json.get(VOLUMES_ATTACHED) or ()].count(volume_id)

    def with_volumes(self, volumes: dict[str, bool]) -> Server:
        entries = [{"id": volume_id, "delete_on_termination": flag} for volume_id, flag in volumes.items()]
        return Server(self.json | {VOLUMES_ATTACHED: entries})


class Action(Record):
    """What Nova did to a server for one request."""

    @property
    def id(self) -> str:
        return str(self.json["request_id"])

    @property
    def name(self) -> str:
        return str(self.json["action"])

    @property
    def failed_steps(self) -> list[str]:
        events = self.json.get("events") or ()
        return [
            event["event"] + (f": {event['details']}" if event.get("details") else "")
            for event in events
            if event.get("result") == "Error"
        ]

    @property
    def has_failed(self) -> bool:
        return self.json.get("message") == "Error" or bool(self.failed_steps)

    @property
    def has_ended(self) -> bool:
        events = self.json.get("events")
        return bool(events) and all(event.get("finish_time") for event in events or ())
