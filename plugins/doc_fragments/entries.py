# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Options that are both a module's own and the keys of a list's entries. Each is described once."""

from __future__ import annotations

import json
from typing import Any

import yaml

_VOLUME = r"""
name:
  description: The volume's name, matched exactly, or its id. Beside an C(id), the volume gets this name.
  type: str
  aliases: [display_name]
id:
  description: The id of a volume that exists. It is never created. Give this, a name, or both.
  type: str
state:
  description: V(absent) deletes the volume. It never detaches it first.
  type: str
  choices: [present, absent]
size:
  description:
    - The size, in GiB or with a binary unit, such as V(10G) or V(2T). It is needed only for a volume with no source.
    - A larger size grows the volume, also while it is attached. A smaller one is an error.
  type: raw
description:
  description: Free text of at most 255 characters. Blank text empties it.
  type: str
  aliases: [display_description]
volume_type:
  description: The type's name or id. For a volume that has another type, see C(retype).
  type: str
retype:
  description:
    - What to do when the volume has another type than C(volume_type).
    - V(refuse) fails, V(in_place) changes it if no data has to move, and V(migrate) also lets Cinder move the data.
  type: str
  choices: [refuse, in_place, migrate]
availability_zone:
  description: Cinder's availability zone. It can't change later.
  type: str
image:
  description: The name or id of an image to create the volume from.
  type: str
snapshot:
  description: The name or id of a snapshot to create the volume from.
  type: str
  aliases: [snapshot_id]
volume:
  description: The name or id of a volume to clone.
  type: str
  aliases: [source_volume]
backup:
  description:
    - The name or id of a backup to restore into the new volume.
    - The task waits for the restore even with C(wait=false), because the metadata is set after it.
  type: str
is_bootable:
  description: Whether servers may boot from the volume.
  type: bool
  aliases: [bootable]
is_multiattach:
  description: Fails unless the volume's type gives, or doesn't give, multiattach. Only C(volume_type) can set it.
  type: bool
is_readonly:
  description: Whether servers get the volume read-only. It can change only while the volume is detached.
  type: bool
is_protected:
  description:
    - While V(true), nothing in this collection deletes the volume. Other tools still can.
    - A volume that is attached with C(delete_on_termination) can't be protected, since Nova would delete it.
  type: bool
metadata:
  description: Keys to set, beside those that the volume has. A null value removes a key. Values are stored as text.
  type: dict
scheduler_hints:
  description: Hints for Cinder's scheduler, such as C(same_host).
  type: dict
cascade:
  description: With C(state=absent), delete the volume's snapshots too. Otherwise they are an error.
  type: bool
"""
_COPY = r"""
volume:
  description:
    - The volume's name or id. Required, unless there is a list.
    - With O(state=absent) it may be left out, if the name is unique in the project.
    - For a backup, a volume that was deleted can still be named by its id.
  type: str
name:
  description:
    - The copy's name or id. If the volume already has a copy of that name, no new one is taken.
    - With O(series) it may be left out. Each run then takes a new one, named like V(nightly-20270102T030000Z).
      With a name of that form, a run that finds a backup of the series still being taken waits for that backup and
      starts no other.
  type: str
  aliases: [display_name]
state:
  description: Whether the copy exists.
  type: str
  choices: [present, absent]
description:
  description: Free text of at most 255 characters. Blank text empties it.
  type: str
  aliases: [display_description]
metadata:
  description: Keys to set, beside those that the copy has. A null value removes a key.
  type: dict
force:
  description: Take it even if the volume is attached. It is then as consistent as the disk after a power cut.
  type: bool
series:
  description: The name of a schedule that the copy belongs to, such as V(nightly).
  type: str
keep:
  description: How many good members of the series stay, the new one included. Failed ones don't count.
  type: int
keep_within:
  description:
    - Members younger than this stay, such as V(36h), V(7d) or V(4w). The units are s, min, h, d and w.
    - With O(keep) too, a member stays if either keeps it.
  type: str
"""
_BACKUP = r"""
snapshot:
  description:
    - The name or id of one of the volume's snapshots, to back up instead of the volume as it is now.
    - Cinder's Ceph driver can back up only one snapshot of a volume. There, later backups are full backups of a
      temporary clone of the snapshot. The clone needs room in the volume quota, and is the backup's C(volume_id).
  type: str
is_incremental:
  description:
    - Store only what changed since the volume's last backup.
    - A full backup is taken if there is no earlier one, if the volume has grown, if the last incremental backup
      failed, and as O(full_every) says.
  type: bool
  aliases: [incremental]
full_every:
  description:
    - With O(is_incremental), every Nth backup of the volume is a full one.
    - Incremental backups depend on the full backup before them, so pruning removes them and it only together.
  type: int
"""
_ATTACHMENT = r"""
server:
  description:
    - The server's name or id. Required, here or in each entry.
    - With O(state=absent), the id of a deleted server removes the attachment that it left behind.
  type: str
volume:
  description: The volume's name or id. Required, here or in each entry.
  type: str
state:
  description: Whether the volume is attached to the server.
  type: str
  choices: [present, absent]
device:
  description:
    - A device name to ask for when attaching. KVM clouds choose their own, which gives a warning, and the guest may
      use yet another. M(stowage.openstack.volume_device_info) finds the real one.
  type: str
tag:
  description: A tag that the guest sees in its metadata. It can't change while the volume is attached.
  type: str
delete_on_termination:
  description:
    - Whether Nova deletes the volume along with the server. For a new attachment it is off unless set.
    - A protected volume refuses it.
  type: bool
stop_server:
  description:
    - With O(state=absent), power the server off before detaching. It stays off.
    - A root volume, a locked server and a state in which Nova would refuse all fail before the server is stopped.
  type: bool
"""
_DISKS = [
    "The data volumes. An entry is the name or id of one that exists, or describes one as for "
    "M(stowage.openstack.volume), which creates or updates it.",
    "A new volume with no C(availability_zone) gets the server's zone, if Cinder has one of that name.",
    "Multiattach volumes are handed to Nova first, so tell disks apart by id or tag, not by order.",
    "Nova deletes a volume with C(delete_on_termination) when the build fails. So that flag is set only when the "
    "server is active, even with O(wait=false). Clouds before Ussuri can't do that. There, only a volume that this "
    "task creates may have it.",
]


def _list(description: list[str], entry: dict[str, Any]) -> dict[str, Any]:
    return {"description": description, "type": "list", "elements": "dict", "suboptions": entry}


def _with_list(text: str, list_name: str, plain: str, **defaults: Any) -> str:
    options = {
        name: each | {"default": defaults[name]} if name in defaults else each
        for name, each in yaml.safe_load(text).items()
    }
    description = [
        f"A list. An entry is text that stands for O({plain}), or takes the options above, which are its defaults.",
        "The list is checked whole before the first write. After that, one entry's failure doesn't stop the others.",
    ]
    if "metadata" in options:
        description.append("O(metadata) merges with that of each entry.")
    return json.dumps({"options": options | {list_name: _list(description, yaml.safe_load(text))}})


def _disks() -> str:
    entry = {name: each for name, each in yaml.safe_load(_VOLUME).items() if name not in ("state", "cascade")}
    entry |= {name: yaml.safe_load(_ATTACHMENT)[name] for name in ("tag", "delete_on_termination")}
    return json.dumps({"options": {"volumes": _list(_DISKS, entry)}})


class ModuleDocFragment:
    VOLUME = _with_list(_VOLUME, "volumes", "name", state="present", retype="refuse", cascade=False)
    SNAPSHOT = _with_list(_COPY, "volumes", "volume", state="present", force=False)
    BACKUP = _with_list(
        _COPY + _BACKUP, "volumes", "volume", state="present", force=False, is_incremental=False, full_every=7
    )
    ATTACHMENT = _with_list(_ATTACHMENT, "attachments", "volume", state="present", stop_server=False)
    DISKS = _disks()
