# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""From a host's entries, their slots and one set, to the volumes that take the entries' places. It is pure."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from ..._cloud.records import Copy, Server, Volume
from ..._cloud.wire import Json
from ..._errors import Code, Failure, invalid, quoted
from ..._metadata import CINDERS_OWN, PREFIX, VOLUME_TYPE
from ..._options import merged
from ..volume.properties import PROPERTIES
from ..volume.rounding import rounding, smallest_size, usually_rounded
from ..volume.wish import SOURCES
from .moment import shown
from .names import restore_tag, staging_name
from .sets import CopySet, History
from .slots import Slot


@dataclass(frozen=True)
class Target:
    """One entry to restore."""

    name: str
    options: Json
    """The entry's, for the module `volume`."""
    slot: Slot
    history: History
    own_copies: Sequence[Copy] = ()
    """Those that its own name leads to. They differ from the history's if the source is another volume."""

    def copy_in(self, copy_set: CopySet) -> Copy:
        """A snapshot wins, unless it is of another type than the entry's, which may be on other storage."""
        wanted = self.options.get("volume_type") or (self.slot.current and self.slot.current.volume_type)

        def rank(copy: Copy) -> tuple[int, str]:
            is_of_the_type = not wanted or copy.metadata.get(VOLUME_TYPE, wanted) == wanted
            return 1 if copy.noun == "backup" else 0 if is_of_the_type else 2, copy.id

        return min(copy_set.members[self.name], key=rank)

    def tag_in(self, copy_set: CopySet) -> str:
        return restore_tag(copy_set.members[self.name][0].origin_id, copy_set.id)

    def staged_from(self, copy_set: CopySet) -> Volume | None:
        name = staging_name(self.name, self.tag_in(copy_set))
        staged = [each for each in self.slot.staged if each.name == name and not has_failed(each)]
        return min(staged, key=lambda each: each.is_claim, default=None)

    def is_restored_from(self, copy_set: CopySet) -> bool:
        return self.slot.current is not None and self.tag_in(copy_set) in self.slot.current.restore_tags


def has_failed(staged: Volume) -> bool:
    """Such a volume never held the whole data, and was never in service."""
    return staged.status in ("error", "error_restoring") and not (staged.restore_tags or staged.attachments)


def targets_to_replace(targets: Sequence[Target], copy_set: CopySet, *, again: bool) -> list[Target]:
    """All or none, so that data which was written since an earlier restore is never mixed with the set's.

    The exception is a run that was cut short among its renames. What it has put in place was not yet attached.
    """
    staged = [volume for target in targets if (volume := target.staged_from(copy_set))]
    if not (staged or again) and all(target.is_restored_from(copy_set) for target in targets):
        return []
    is_resumed = any(volume.restore_tags for volume in staged)

    def is_in_place(target: Target) -> bool:
        is_untouched = target.slot.current is not None and not target.slot.current.attachments
        return is_resumed and is_untouched and target.is_restored_from(copy_set) and not target.staged_from(copy_set)

    return [target for target in targets if not is_in_place(target)]


def refuse_to_abandon(targets: Sequence[Target], chosen: CopySet, sets: Iterable[CopySet]) -> None:
    """For a run that names no time. A set that was taken since the unfinished run may hold the very damage."""
    for other in sets:
        staged = (target.staged_from(other) for target in targets if target.name in other.members)
        if other.id != chosen.id and any(staged):
            raise Failure(
                Code.NEEDS_A_PERSON,
                f"a restore of the set of {shown(other.taken_at)} is unfinished, and the newest set is another one",
                "set `stowage_restore_at` to that time to finish it, or to `now` for the newest",
            )


def new_volume_options(target: Target, copy: Copy) -> Json:
    """For the module `volume`. What the entry doesn't describe is as it is on the old volume."""
    old = target.slot.current
    options = merged(_description_of(old) if old else {}, target.options)
    options = {key: value for key, value in options.items() if key not in (*SOURCES, "name", "retype", "cascade")}
    asked = target.options.get("size") or (smallest_size(old) if old else 0)
    _refuse_to_shrink(target, copy)
    options["size"] = max(asked, copy.size)
    options["metadata"] = options.get("metadata", {}) | rounding(target.options.get("size") or copy.size, copy.size)
    options["availability_zone"] = target.history.zone
    if copy.noun == "backup" and not options.get("volume_type"):
        options["volume_type"] = copy.metadata.get(VOLUME_TYPE)
    return options | {copy.noun: copy.id}


def _description_of(old: Volume) -> Json:
    metadata = {key: value for key, value in old.metadata.items() if not (key.startswith(PREFIX) or key in CINDERS_OWN)}
    described = {name: each.read(old) for name, each in PROPERTIES.items()}
    described |= {"volume_type": old.volume_type, "is_protected": old.is_protected, "metadata": metadata}
    return {key: value for key, value in described.items() if value}


def _refuse_to_shrink(target: Target, copy: Copy) -> None:
    asked, old = target.options.get("size"), target.slot.current
    if not asked or asked >= copy.size:
        return
    was_rounded = smallest_size(old) <= asked and old.size >= copy.size if old else copy.size == usually_rounded(asked)
    if not was_rounded:
        cause = f"the {copy.noun} for {quoted(target.name)} has {copy.size} GiB, and the entry says {asked}"
        raise Failure(Code.CANNOT_SHRINK, cause, f"raise its `size` to {copy.size}")


def predecessors(target: Target, copy: Copy) -> list[str]:
    """The ids of the volumes whose series go on in the new one. Another volume's series stays that volume's."""
    old, with_copies = target.slot.current, {each.origin_id for each in target.own_copies}
    ids = {*old.replaced_ids} if old else set()
    if copy.origin_id in with_copies:
        ids |= target.history.lineage_of(copy.origin_id)
    return sorted(ids & with_copies | ({old.id} if old else set()))


def zone_for(options: Mapping[str, str], old: Volume | None, server: Server | None) -> str | None:
    """A volume that the server holds shows a zone that the cloud lets it use."""
    is_held = old is not None and server is not None and server.id in old.attachments
    return options.get("availability_zone") or (old.zone if old and is_held else None)


def refuse_an_id(name: str, options: Json) -> None:
    if "id" in options:
        cause = f"the entry {quoted(name)} has an `id`, and the restored volume will have another"
        raise invalid(cause, "give it a `name`, run `provision` to rename the volume, and take the `id` out")
