# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""What a disk holds: its signatures, and the traces of data where it has none."""

from __future__ import annotations

import os
import re
import struct
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ansible.module_utils.basic import AnsibleModule

from .._errors import Code, Failure
from .system import run_program

ZEROS = ""
NOISE = "random bytes"
UNKNOWN_DATA = "data of no known kind"
DAMAGED_EXT4 = "a damaged ext4 filesystem"
DAMAGED_XFS = "a damaged xfs filesystem"
_TRACES = (NOISE, UNKNOWN_DATA, DAMAGED_EXT4, DAMAGED_XFS)

_MIB = 2**20
_BLOCK = 4096
_EXT4_GROUP = 128 * _MIB
_LARGEST_XFS_GROUP = 2**40 - _BLOCK
# 512 random bytes have about 221 different values. Text and tables have far fewer.
_NOISE_SAMPLE, _FEWEST_VALUES_IN_NOISE = 512, 180


@dataclass(frozen=True)
class Content:
    signatures: tuple[str, ...] = ()
    partitions: Mapping[int, tuple[str, ...]] = field(default_factory=dict)  # the signatures of each, by its number
    traces: str = ZEROS  # looked for only where there is no signature

    def as_holds(self) -> list[str]:
        """The modules' `holds`, which takes what one host saw to another."""
        inside = [
            f"{each} in partition {number}" for number, found in sorted(self.partitions.items()) for each in found
        ]
        return [*self.signatures, *inside, *filter(None, [self.traces])]

    @classmethod
    def from_holds(cls, holds: Sequence[str]) -> Content:
        signatures, traces = [], ZEROS
        partitions: dict[int, tuple[str, ...]] = {}
        for each in holds:
            if inside := re.fullmatch(r"(.+) in partition ([0-9]+)", each):
                partitions[int(inside[2])] = (*partitions.get(int(inside[2]), ()), inside[1])
            elif each in _TRACES:
                traces = each
            else:
                signatures.append(each)
        return cls(tuple(signatures), partitions, traces)


def probe(module: AnsibleModule, path: str, partitions: Mapping[int, str]) -> Content:
    """Read the disk itself, not udev's memory of it. A disk that can't be read is an error, never blank."""
    try:
        signatures = _signatures(module, path)
        inside = {number: _signatures(module, partition) for number, partition in partitions.items()}
        return Content(signatures, inside, ZEROS if signatures else _traces(path))
    except (OSError, Failure) as error:
        raise Failure(Code.PROBE_FAILED, f"{path} can't be read, so it stays as it is: {error}") from error


def _signatures(module: AnsibleModule, path: str) -> tuple[str, ...]:
    with Path(path).open("rb") as device:
        # The kernel may still cache what the disk held before another server wrote to it.
        os.posix_fadvise(device.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        device.read(_BLOCK)
    # Unlike blkid, wipefs lists every signature, and its exit status tells "nothing" from "failed".
    listing = run_program(module, "wipefs", "--no-act", "--noheadings", "--output", "TYPE", path)
    return tuple(sorted(set(listing.split())))


def _traces(path: str) -> str:
    written = [block for block in _sample(path) if block != bytes(len(block))]
    if any(_is_ext4_superblock(block) or _is_ext4_superblock(block[1024:]) for block in written):
        return DAMAGED_EXT4
    if any(block.startswith(b"XFSB\0") for block in written):
        return DAMAGED_XFS
    if any(len(set(block[:_NOISE_SAMPLE])) < _FEWEST_VALUES_IN_NOISE for block in written):
        return UNKNOWN_DATA
    return NOISE if written else ZEROS


def _sample(path: str) -> Iterator[bytes]:
    """Blocks from both ends of the disk, and from the places where filesystems keep spare superblocks."""
    with Path(path).open("rb", buffering=0) as disk:
        size = disk.seek(0, os.SEEK_END)
        os.posix_fadvise(disk.fileno(), 0, 0, os.POSIX_FADV_RANDOM)
        for start in (0, _MIB, max(size - _MIB, 0)):
            edge = os.pread(disk.fileno(), _MIB, start)
            yield from (edge[offset : offset + _BLOCK] for offset in range(0, len(edge), _BLOCK))
        for offset in sorted(_superblock_places(size)):
            yield os.pread(disk.fileno(), _BLOCK, offset)


def _superblock_places(size: int) -> set[int]:
    """For a filesystem on the whole disk, and for one in a partition that starts at the usual 1 MiB."""
    places = set(range(0, 34 * _MIB, _MIB))  # ext4 with small blocks, and the data behind a header of LVM or LUKS
    for start in (0, _MIB):
        # XFS cuts a disk into equal groups. After a grow they still start at multiples of ext4's group size.
        blocks = (size - start) // _BLOCK
        xfs_groups = [-(-blocks // count) * _BLOCK for count in range(2, 65)]
        ext4_groups = range(0, 513 * _EXT4_GROUP, _EXT4_GROUP)
        places.update(start + offset for offset in (*xfs_groups, _LARGEST_XFS_GROUP, *ext4_groups))
    return {place for place in places if place + _BLOCK <= size}


def _is_ext4_superblock(block: bytes) -> bool:
    """Noise can have the two bytes of the magic number by chance, so the block size must be possible too."""
    log_block_size, magic = struct.unpack_from("<24xI28xH", block)
    return bool(magic == 0xEF53 and log_block_size <= 6)
