# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""One entry of a task's list of volumes."""

from __future__ import annotations

from dataclasses import dataclass, field

from .._errors import Code, Failure, quoted
from .._options import Options
from .wish import MountWish, wish_from

NEW_VOLUME = "(new)"  # in check mode, the id of a volume that is yet to be made


@dataclass(frozen=True)
class Request:
    """What is wanted of a volume, and what the cloud knows of it. A guest can't ask the cloud itself."""

    id: str
    wish: MountWish = field(default_factory=MountWish)
    name: str | None = None
    min_size: int | None = None
    missing_ok: bool = False
    has_source: bool = False
    is_encrypted: bool = False
    holds: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        """How an action names the volume."""
        return self.name or self.id

    @property
    def known_id(self) -> str | None:
        return None if self.id == NEW_VOLUME else self.id

    def __str__(self) -> str:
        return f"volume {quoted(self.name) if self.name else self.id}"

    def failure(self, code: Code, cause: str, cure: str | None = None) -> Failure:
        return Failure(code, cause, cure, volume_id=self.known_id or "")


def request_from(entry: Options) -> Request:
    return Request(
        id=entry["id"] or NEW_VOLUME,
        wish=wish_from(entry),
        name=entry["name"],
        min_size=entry.get("min_size"),
        missing_ok=bool(entry.get("missing_ok")),
        has_source=bool(entry.get("has_source")),
        is_encrypted=bool(entry.get("is_encrypted")),
        holds=tuple(entry.get("holds") or ()),
    )
