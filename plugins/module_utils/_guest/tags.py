# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The UUIDs and labels by which fstab can name a device. A clone has those of its source."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path
from uuid import uuid4

from ansible.module_utils.basic import AnsibleModule

from . import filesystems
from .system import RUNTIME_DIRECTORY, run_program
from .wish import SWAP

RENEWABLE = ("UUID", "LABEL")
_KINDS = (*RENEWABLE, "PARTUUID", "PARTLABEL")
_QUOTED = "\".*\"|'.*'"
_UDEV_ESCAPE = r"\\x([0-7][0-9a-f])"
_NOTHING_FOUND = 2  # blkid's exit status
_LONGEST_LABEL = 12  # of XFS


def tag_in(source: str) -> str | None:
    """The first field of a line of fstab as a tag such as UUID=1234, if it is one or the link for one."""
    kind, _, value = source.partition("=")
    if kind in _KINDS:
        return f"{kind}={value[1:-1] if re.fullmatch(_QUOTED, value) else value}"
    if (link := re.fullmatch(r"/dev/disk/by-([a-z]+)/(.+)", source)) and link[1].upper() in _KINDS:
        return f"{link[1].upper()}={re.sub(_UDEV_ESCAPE, lambda match: chr(int(match[1], 16)), link[2])}"
    return None


def read_tags(module: AnsibleModule) -> dict[str, frozenset[str]]:
    """The devices that have each tag, TYPE included. A link in /dev/disk shows only one of them."""
    if os.geteuid() != 0:
        links = [link for kind in _KINDS for link in Path(f"/dev/disk/by-{kind.lower()}").glob("*")]
        return {str(tag_in(str(link))): frozenset([link.resolve().name]) for link in links}
    arguments = ("-c", os.devnull, "-d", "-o", "export")  # no cache, which may be out of date, and no encoding
    return parse_tags(run_program(module, "blkid", *arguments, good_statuses=(0, _NOTHING_FOUND)))


def parse_tags(listing: str) -> dict[str, frozenset[str]]:
    devices, device = defaultdict(set), ""
    for line in listing.split("\n"):
        tag = re.sub(r"\\(.)", r"\1", line)
        if tag.startswith("DEVNAME="):
            device = Path(tag.partition("=")[2]).resolve().name
        elif tag:
            devices[tag].add(device)
    return {tag: frozenset(names) for tag, names in devices.items()}


def renewer_of(fstype: str) -> str:
    return {SWAP: "swaplabel", "xfs": "xfs_admin"}.get(fstype, "tune2fs")


def renew(module: AnsibleModule, path: str, fstype: str, kinds: Collection[str], volume_id: str) -> None:
    """Give a filesystem that isn't mounted a new UUID, or the start of its volume's id as a label."""
    if fstype != SWAP:
        # A copy of a filesystem in use has a journal to replay, which would bring the old values back.
        scratch = RUNTIME_DIRECTORY / "replay"
        scratch.mkdir(exist_ok=True)
        filesystems.mount(module, path, str(scratch), fstype, ())
        run_program(module, "umount", str(scratch))
    arguments = ["-L", volume_id[:_LONGEST_LABEL]] if "LABEL" in kinds else []
    if "UUID" in kinds:
        arguments += ["-U", str(uuid4())]
        if fstype == "ext4" and re.search(r"\bmetadata_csum\b", run_program(module, "dumpe2fs", "-h", path)):
            arguments += ["-O", "metadata_csum_seed"]  # or every checksum on the disk would have to be written again
    run_program(module, renewer_of(fstype), *arguments, path)
