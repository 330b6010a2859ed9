# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Deciding which filesystem of a disk is the one to mount, or whether the disk may be formatted."""

from __future__ import annotations

from .._errors import Code, Failure
from .content import DAMAGED_EXT4, DAMAGED_XFS, NOISE, ZEROS, Content
from .disks import WHOLE_DISK
from .filesystems import MOUNTABLE
from .request import Request
from .wish import FILESYSTEMS, SWAP, MountWish

_TABLES = frozenset({"dos", "gpt", "PMBR"})
_BESIDE_THE_DATA = _TABLES | {"vfat", SWAP}  # an extended partition, the firmware's partition, and swap
_MAKE_IT_YOURSELF = "repair or restore it, or run mkfs on it yourself if its data is worthless"


def choose_filesystem(wish: MountWish, content: Content, listed: int | None) -> tuple[int, str]:
    """The number of its partition, and its type. `listed` is the partition that fstab has for the directory."""
    if content.partitions and set(content.signatures) <= _TABLES:
        number = wish.partition or listed or _only_candidate(wish, content)
        if number not in content.partitions:
            raise Failure(
                Code.HOLDS_OTHER_DATA, f"it has no partition {number} with a filesystem", "correct `partition`"
            )
        signatures = content.partitions[number]
    elif wish.partition:
        raise Failure(Code.HOLDS_OTHER_DATA, f"it has no partition {wish.partition}", "leave out `partition`")
    else:
        number, signatures = WHOLE_DISK, content.signatures
    check_type(wish, signatures, f"its partition {number}" if number else "it")
    return number, signatures[0]


def _only_candidate(wish: MountWish, content: Content) -> int:
    candidates = [
        number
        for number, signatures in content.partitions.items()
        if (SWAP in signatures if wish.is_swap else set(signatures) - _BESIDE_THE_DATA)
    ]
    holds = f"it holds {', '.join(content.as_holds())}"
    if len(candidates) > 1:
        raise Failure(Code.AMBIGUOUS_PARTITION, holds)
    if not candidates:
        cause = f"{holds}, and no partition has {' or '.join(_wanted(wish))}"
        raise Failure(Code.HOLDS_OTHER_DATA, cause, "correct the entry, or run mkfs on a partition yourself")
    return candidates[0]


def _wanted(wish: MountWish) -> tuple[str, ...]:
    return (wish.fstype,) if wish.fstype else FILESYSTEMS


def check_type(wish: MountWish, signatures: tuple[str, ...], subject: str = "it") -> None:
    if len(signatures) == 1 and signatures[0] in ((wish.fstype,) if wish.fstype else MOUNTABLE):
        return
    cause = f"{subject} holds {' and '.join(signatures) or 'no filesystem'}, not {' or '.join(_wanted(wish))}"
    if len(signatures) == 1 and signatures[0] in (*MOUNTABLE, SWAP):
        cure = "set `fstype: swap` and no `mount`" if signatures[0] == SWAP else "give a `mount` and no `fstype`"
        raise Failure(Code.HOLDS_OTHER_DATA, cause, f"check that it is the right volume, and {cure}")
    raise Failure(Code.HOLDS_OTHER_DATA, cause)


def obstacle_to_formatting(request: Request, traces: str, *, is_listed: bool, is_readonly: bool) -> Failure | None:
    """For a disk with no signature. No option overrides a sign that it once had a filesystem."""
    wish = request.wish
    if traces in (DAMAGED_EXT4, DAMAGED_XFS):
        tool = "`e2fsck -b 32768`" if traces == DAMAGED_EXT4 else "xfs_repair"
        cure = f"take a snapshot and try {tool}, or run mkfs on it yourself if its data is worthless"
        return Failure(Code.HOLDS_OTHER_DATA, f"it holds {traces}", cure)
    reasons = {
        "/etc/fstab shows that it had one": is_listed,
        "it was made from an image, a snapshot, a backup or another volume": request.has_source,
    }
    for reason, applies in reasons.items():
        if applies:
            return Failure(Code.NO_FILESYSTEM, f"it shows no filesystem, though {reason}", _MAKE_IT_YOURSELF)
    if wish.format == "never":
        return Failure(Code.NO_FILESYSTEM, "it has no filesystem, and `format` is `never`")
    if is_readonly:
        return Failure(Code.NO_FILESYSTEM, "it has no filesystem and is read-only")
    if wish.partition:
        return Failure(Code.NO_FILESYSTEM, f"it has no partition {wish.partition}", "leave out `partition`")
    # The blocks of an encrypted volume that were never written read as noise.
    is_blank = traces == ZEROS or (traces == NOISE and request.is_encrypted and wish.format is None)
    if not is_blank and wish.format != "no_signature":
        cure = "if that is worthless, set `format: no_signature`"
        return Failure(Code.HOLDS_OTHER_DATA, "it holds data of no known kind", cure)
    return None
