# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The calls to Cinder."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from functools import partial
from typing import Any

from .._errors import Code, Failure, listed, quoted
from .._metadata import CINDERS_OWN, ORIGIN, SCRATCH, VOLUME_NAME
from .._text import folded
from .api import Api, path_of
from .microversions import Feature, Service
from .once import Gathered, Once
from .records import AttachmentRecord, Backup, Copy, Snapshot, Volume, VolumeType, parse_time
from .refusals import one_line
from .resources import Kind, Resources, only
from .wire import Json, Reply, Transport

_VOLUME_DETAILS = (Feature.VOLUME_GROUPS, Feature.VOLUME_SERVICE, Feature.VOLUME_TYPE_ID, Feature.CONSUMES_QUOTA)
_BACKUP_DETAILS = (Feature.BACKUP_PROJECT, Feature.BACKUP_METADATA, Feature.BACKUP_OWNER, Feature.CONSUMES_QUOTA)
_USUAL_PAGE = 1000

VOLUMES = Kind("volume", "volumes", Volume, _VOLUME_DETAILS)
SNAPSHOTS = Kind[Copy]("snapshot", "snapshots", Snapshot, (Feature.SNAPSHOT_OWNER, Feature.CONSUMES_QUOTA))
BACKUPS = Kind[Copy]("backup", "backups", Backup, _BACKUP_DETAILS)
# The summary has all that is needed, while the detail holds the storage's credentials.
_RECORDS = Kind("attachment", "attachments", AttachmentRecord, (Feature.ATTACHMENT_RECORDS,), listing="")


def needs_to_update(noun: str, fields: Json) -> list[Feature]:
    if noun == "snapshot":
        return []
    return [Feature.BACKUP_METADATA if "metadata" in fields else Feature.BACKUP_UPDATE]


def types_matching(types: Iterable[VolumeType], name_or_id: str) -> list[VolumeType]:
    return [each for each in types if each.id == name_or_id.lower() or each.name == name_or_id]


def required_type(types: list[VolumeType], name_or_id: str) -> VolumeType:
    if found := only(types_matching(types, name_or_id), "volume type", name_or_id):
        return found
    known = listed(each.name for each in types)
    raise Failure(Code.NOT_FOUND, f"there is no volume type {quoted(name_or_id)}", f"choose from {known}")


class Cinder(Api):
    def __init__(self, transport: Transport) -> None:
        super().__init__(transport, Service.CINDER)
        self.volumes = Resources(self, VOLUMES)
        self.snapshots = Resources(self, SNAPSHOTS)
        self.backups = Resources(self, BACKUPS)
        self.attachment_records = Resources(self, _RECORDS)
        self.types = Once(self._list_types)
        self.current_types = Gathered(self._list_types)
        self._manageable: dict[str, Gathered[list[Json] | None]] = {}
        self.default_type = Once(self._show_default_type)
        self.volumes_by_source_snapshot = Once(self._list_volumes_by_source_snapshot)
        self.backups_by_metadata = Once(self._index_backups)
        """By the key, `ORIGIN` or `VOLUME_NAME`, and its value."""

    def copies(self, noun: str) -> Resources[Copy]:
        return self.snapshots if noun == "snapshot" else self.backups

    async def find_type(self, name_or_id: str) -> VolumeType:
        return required_type(await self.types(), name_or_id)

    async def records_of(self, volume: Volume) -> list[AttachmentRecord]:
        """Every hold on the volume. Reservations show only where the cloud has the attachments API."""
        if volume.status in ("reserved", "attaching") and (await self.offer()).has(Feature.ATTACHMENT_RECORDS):
            records = await self.attachment_records.where("volume_id", volume.id)
            return [record for record in records if record.status != "detached"]
        return volume.records

    async def scratch_volumes(self, origin_id: str) -> list[Volume]:
        found = await self.volumes.every(metadata=json.dumps({SCRATCH: origin_id}))
        return [volume for volume in found if volume.is_scratch and volume.metadata[SCRATCH] == origin_id]

    async def manageable_volumes(self, host: str) -> list[Json] | None:
        """What a back end has. None if its driver can't list that, or may have cut the list short."""
        return await self._manageable.setdefault(host, Gathered(partial(self._list_manageable, host)))()

    async def _list_manageable(self, host: str) -> list[Json] | None:
        query, key, needs = {"host": host}, "manageable-volumes", [Feature.MANAGEABLE_VOLUMES]
        rows: list[Json] = (await self.read("/manageable_volumes/detail", query, key=key, needs=needs))[key]
        return rows if 0 < len(rows) < _USUAL_PAGE else None

    async def reason_for_failure(
        self, resource_id: str, *, request_id: str | None = None, since: datetime | None = None
    ) -> str:
        """Cinder's words on the resource's latest failure. Older messages stay for weeks, hence the filters."""
        if not (await self.offer()).has(Feature.VOLUME_MESSAGES):
            return ""
        wants = [Feature.VOLUME_MESSAGES, Feature.MESSAGE_FILTERS]
        rows = await self.rows("/messages", "messages", {"resource_uuid": resource_id}, wants=wants)
        messages = [
            row
            for row in sorted(rows, key=lambda row: (str(row["created_at"]), row["user_message"]))
            if row.get("resource_uuid") == resource_id
            and request_id in (None, row.get("request_id"))
            and (since is None or parse_time(row["created_at"]) >= since)
        ]
        # One failure may leave several messages, and a clock of whole seconds doesn't tell which came last.
        latest = (row["user_message"] for row in messages if row.get("request_id") == messages[-1].get("request_id"))
        return "; ".join(dict.fromkeys(map(one_line, latest)))

    async def create_volume(self, fields: Json, hints: Json | None) -> Reply:
        body: Json = {"volume": fields} | ({"OS-SCH-HNT:scheduler_hints": hints} if hints else {})
        needs = [Feature.VOLUME_FROM_BACKUP] if "backup_id" in fields else []
        return await self.write("POST", "/volumes", body, needs=needs)

    async def update_volume(self, volume_id: str, **fields: Any) -> Reply:
        return await self.write("PUT", path_of("volumes", volume_id), {"volume": fields})

    async def act_on(self, volume_id: str, action: str, arguments: Json, needs: Iterable[Feature] = ()) -> Reply:
        return await self.write("POST", path_of("volumes", volume_id, "action"), {action: arguments}, needs=needs)

    async def delete_volume(self, volume_id: str, *, cascade: bool = False) -> Reply:
        return await self.write("DELETE", path_of("volumes", volume_id) + ("?cascade=true" if cascade else ""))

    async def set_metadata(self, volume_id: str, metadata: dict[str, str]) -> Reply:
        """The volume's other keys stay as they are."""
        return await self.write("POST", path_of("volumes", volume_id, "metadata"), {"metadata": metadata})

    async def remove_metadata(self, volume: Volume, key: str) -> Reply:
        path = path_of("volumes", volume.id, "metadata")
        if re.fullmatch(r"[\w:-]+", key):
            return await self.write("DELETE", path + path_of(key))
        # In a path, Cinder reads a slash as a separator and a dot as the start of a format.
        going = {folded(key), *CINDERS_OWN}
        kept = {other: value for other, value in volume.metadata.items() if folded(other) not in going}
        return await self.write("PUT", path, {"metadata": kept})

    async def remove_record(self, record: AttachmentRecord) -> Reply:
        """Only for a server that is proven gone: Cinder's own guard doesn't cover shelved ones."""
        if (await self.offer()).has(Feature.ATTACHMENT_RECORDS):
            return await self.write("DELETE", path_of("attachments", record.id), needs=[Feature.ATTACHMENT_RECORDS])
        return await self.act_on(record.volume_id, "os-detach", {"attachment_id": record.id})

    async def create_copy(self, noun: str, fields: Json, needs: Iterable[Feature]) -> Reply:
        return await self.write("POST", f"/{noun}s", {noun: fields}, needs=needs)

    async def update_copy(self, noun: str, copy_id: str, fields: Json) -> Reply:
        """Metadata is replaced, not merged."""
        if noun == "snapshot" and "metadata" in fields:
            return await self.write("PUT", path_of("snapshots", copy_id, "metadata"), fields)
        return await self.write(
            "PUT", path_of(f"{noun}s", copy_id), {noun: fields}, needs=needs_to_update(noun, fields)
        )

    async def delete_copy(self, noun: str, copy_id: str) -> Reply:
        return await self.write("DELETE", path_of(f"{noun}s", copy_id))

    async def _list_volumes_by_source_snapshot(self) -> dict[str, Volume]:
        # Members can't filter on it, so this takes a whole listing.
        return {each.json["snapshot_id"]: each for each in await self.volumes.every() if each.json.get("snapshot_id")}

    async def _index_backups(self) -> dict[tuple[str, str], list[Copy]]:
        # Members can't filter backups on metadata, so this takes a whole listing too.
        index: dict[tuple[str, str], list[Copy]] = defaultdict(list)
        for backup in await self.backups.every():
            for key in backup.metadata.keys() & {ORIGIN, VOLUME_NAME}:
                index[key, backup.metadata[key]].append(backup)
        return index

    async def _list_types(self) -> list[VolumeType]:
        # "None" asks for private types too.
        return [VolumeType(row) for row in await self.rows("/types", "volume_types", {"is_public": "None"})]

    async def _show_default_type(self) -> VolumeType | None:
        row = await self.show("/types/default", "volume_type")
        return VolumeType(row) if row else None
