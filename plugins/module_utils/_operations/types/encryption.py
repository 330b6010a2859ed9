# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The module `volume_type_encryption`."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

from ..._cloud.api import path_of
from ..._cloud.records import VolumeType
from ..._cloud.wire import Json
from ..._engine.context import TaskContext
from ..._engine.job import Plan
from ..._errors import invalid, quoted
from ..._option_types import SELECTOR, SETTING, STATE, choice, number, option
from ..._options import Options, suboptions
from ..lookup import assumed
from ..plain import Call, CallJob, differing, given, plain_operation
from .common import a_volume_of, current_type, encryption_of, encryption_shape, refuse_if_in_use


def _key_size(value: Any) -> int:
    if (bits := number(value)) not in (128, 256, 512):
        raise ValueError("choose from 128, 256 and 512")
    return bits


_FIELDS = {
    "encryption_provider": SETTING,
    "encryption_cipher": SETTING,
    "encryption_control_location": choice("front-end", "back-end"),
    "encryption_key_size": option("int", _key_size),
}
_ENTRY = suboptions({"volume_type": SELECTOR, "state": STATE, **_FIELDS}, required_one_of=[["volume_type"]])


@dataclass(frozen=True)
class EncryptionObservation:
    volume_type: VolumeType | None
    encryption: Json = field(default_factory=dict)
    used_by: str | None = None


class EncryptionJob(CallJob[EncryptionObservation]):
    def __init__(self, context: TaskContext, entry: Options) -> None:
        self._name, self._is_present = entry["volume_type"], entry["state"] != "absent"
        verb = "set" if self._is_present else "remove"
        super().__init__(context, f"{verb} the encryption of volume type {quoted(self._name)}", self._name)
        self._wanted = {name.removeprefix("encryption_"): value for name, value in given(entry, _FIELDS).items()}

    async def observe(self) -> EncryptionObservation:
        cinder = self.cloud.cinder
        if (found := await current_type(cinder, self._name)) is None:
            return EncryptionObservation(None)
        seen = EncryptionObservation(found, await encryption_of(cinder, found))
        return replace(seen, used_by=await a_volume_of(cinder, found)) if self.plan(seen).steps else seen

    def plan(self, seen: EncryptionObservation) -> Plan[EncryptionObservation, Call]:
        if seen.volume_type is None:
            return Plan(seen, assumption=assumed("volume type", self._name, is_check=self.context.assumes))
        refuse_if_in_use(seen.used_by)
        found, path = seen.encryption, path_of("types", seen.volume_type.id, "encryption")
        own_path = path + path_of(found.get("encryption_id", ""))
        if not self._is_present:
            return Plan(replace(seen, encryption={}), (Call("remove it", "DELETE", own_path),) if found else ())
        if not (found or self._wanted.keys() >= {"provider", "control_location"}):
            cause = "the type isn't encrypted yet, which takes `encryption_provider` and `encryption_control_location`"
            raise invalid(cause, "add them, such as luks and front-end")
        changed = differing(self._wanted, found)
        call = Call("set it", "PUT" if found else "POST", own_path if found else path, {"encryption": changed})
        return Plan(replace(seen, encryption=found | changed), (call,) if changed else ())

    def identity(self, seen: EncryptionObservation) -> str | None:
        return seen.volume_type.id if seen.volume_type else None

    def view(self, seen: EncryptionObservation) -> Json:
        return {key: value for key, value in seen.encryption.items() if f"encryption_{key}" in _FIELDS}

    def returned(self) -> Json | None:
        return encryption_shape(self.seen.encryption) if self.seen and self.seen.encryption else None


OPERATION = plain_operation(
    "manage the encryption of volume types",
    _ENTRY,
    EncryptionJob,
    returns="encryption",
    list_name="volume_types",
    plain="volume_type",
    defaults={"state": "present"},
)
