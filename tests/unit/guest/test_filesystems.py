"""The real programs, on files."""

import os
import random
from dataclasses import replace
from pathlib import Path

import pytest

from ansible_collections.stowage.openstack.plugins.module_utils._guest import content, filesystems, tags
from ansible_collections.stowage.openstack.plugins.module_utils._guest.content import Content, probe
from ansible_collections.stowage.openstack.plugins.module_utils._guest.disks import GIB, Disk, Partition
from ansible_collections.stowage.openstack.plugins.module_utils._guest.growing import Room, room_for
from ansible_collections.stowage.openstack.plugins.module_utils._guest.system import run_program

MIB = 2**20


@pytest.fixture
def image(tmp_path):
    path = tmp_path / "$HOME ~"
    path.touch()
    os.truncate(path, GIB)
    return str(path)


def overwrite(image, data, offset=0):
    with Path(image).open("r+b") as file:
        os.pwrite(file.fileno(), data, offset)


def test_a_file_is_probed_formatted_and_grown(module, image):
    assert probe(module, image, {}) == Content()
    filesystems.make(module, image, "ext4", ["-L", "$HOME"])
    assert probe(module, image, {}) == Content(("ext4",))
    assert "LABEL=$HOME" in tags.parse_tags(run_program(module, "blkid", "-p", "-d", "-o", "export", image))

    os.truncate(image, 2 * GIB)
    assert filesystems.size(module, image, "", "ext4") == GIB
    filesystems.grow(module, image, "", "ext4")
    assert filesystems.size(module, image, "", "ext4") == 2 * GIB


@pytest.mark.parametrize("options", [[], ["-b", "1024"], ["-b", "2048"], ["-E", f"offset={MIB}"]])
def test_a_filesystem_shows_after_its_start_is_lost(module, image, options):
    run_program(module, "mkfs.ext4", *options, image, "900M")
    overwrite(image, bytes(4 * MIB))
    assert probe(module, image, {}).traces == content.DAMAGED_EXT4


@pytest.mark.parametrize(
    ("data", "offset", "traces"),
    [
        (random.Random(1).randbytes(2 * MIB), 0, content.NOISE),
        (b"rows", 0, content.UNKNOWN_DATA),
        (b"\xff" * 4096, 16 * MIB, content.UNKNOWN_DATA),
        (b"x", GIB - 1, content.UNKNOWN_DATA),
        (b"XFSB\0\0\x10\0", GIB // 4, content.DAMAGED_XFS),
    ],
    ids=["noise", "at the start", "behind a header", "at the end", "a spare superblock"],
)
def test_traces_of_data(module, image, data, offset, traces):
    overwrite(image, data, offset)
    assert probe(module, image, {}) == Content(traces=traces)


@pytest.mark.parametrize(
    "seen", [Content(("ext4",)), Content(("dos",), {1: ("ext4", "xfs"), 12: ("swap",)}), Content(traces=content.NOISE)]
)
def test_what_one_host_saw_reaches_another(seen):
    assert Content.from_holds(seen.as_holds()) == seen


def test_only_the_last_partition_has_room(module):
    first, last = Partition(2, "vdb2", MIB, MIB), Partition(1, "vdb1", 2 * MIB, GIB - 3 * MIB)
    disk = Disk("vdb", GIB, partitions=(last, first))
    assert room_for(module, disk, 1, None) == Room(last.size)
    assert room_for(module, disk, 1, 2) == Room(2 * GIB - last.start, grows_partition=True)
    assert room_for(module, replace(disk, size=2 * GIB), 2, None) == Room(MIB, obstacle="partition 1 is in the way")
