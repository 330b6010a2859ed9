# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""What the options of the modules for volumes and servers mean."""

from ..module_utils._operations import volume_info
from ..module_utils._operations.attachment import module as attachment
from ..module_utils._operations.boot import module as boot
from ..module_utils._operations.volume import module as volume
from ..plugin_utils._docs import documented

_VOLUME = r"""
name: The volume's name, matched exactly, or its id. If you also give C(id), the volume is renamed to this name.
id: The id of a volume that exists. It is never created. Give this, a name, or both.
state: V(absent) deletes the volume. An attached volume is not detached, and the task fails.
size:
  - The size, in GiB or with a binary unit, such as V(10G) or V(2T). It is needed only for a volume with no source.
  - A larger size grows the volume, also while it is attached. A smaller size is an error.
description: Free text of at most 255 characters. Blank text empties it.
volume_type: The type's name or id. For a volume that has another type, see C(retype).
retype:
  - What to do when the volume has another type than C(volume_type).
  - V(refuse) fails, V(in_place) changes it if no data has to move, and V(migrate) also lets Cinder move the data.
availability_zone: Cinder's availability zone. It can't change later.
image: The name or id of an image to create the volume from.
snapshot: The name or id of a snapshot to create the volume from.
volume: The name or id of a volume to clone.
backup:
  - The name or id of a backup to restore into the new volume.
  - The task waits for the restore even with C(wait=false), because the metadata is set after it.
is_bootable: Whether servers may boot from the volume.
is_multiattach: Only a check. The task fails if the volume's type disagrees. Use C(volume_type) to get multiattach.
is_readonly: Whether servers get the volume read-only. It can change only while the volume is detached.
is_protected:
  - While V(true), nothing in this collection deletes the volume. Other tools still can.
  - A volume that is attached with C(delete_on_termination) can't be protected, since Nova would delete it.
metadata:
  - Keys to set. The volume's other keys stay. A null value removes a key. Values are stored as text.
  - In a list, these keys merge with each entry's keys.
scheduler_hints: Hints for Cinder's scheduler, such as C(same_host).
cascade: With C(state=absent), delete the volume's snapshots too. Otherwise a volume with snapshots fails.
"""
_INFO = r"""
name: A name or an id.
volumes: Several names or ids, instead of O(name). Those that match nothing are left out.
status: A state, such as V(available) or V(in-use).
metadata: Keys and values that a volume must have. A null value stands for any.
server: The name or id of a server that Nova lists the volume on. An unknown server is an error.
volume_type: A type's name or id. An unknown type is an error.
all_projects: Look in all projects. Cinder allows that to administrators only, and ignores it for others.
details: V(false) fills in only C(id) and C(name).
"""
_ATTACHMENT = r"""
server:
  - The server's name or id. Required, here or in each entry.
  - With O(state=absent), the id of a deleted server removes the attachment that it left behind.
volume: The volume's name or id. Required, here or in each entry.
state: Whether the volume is attached to the server.
device:
  - A device name to ask for when attaching. KVM clouds choose their own, which gives a warning, and the guest may use
    yet another. M(stowage.openstack.volume_device_info) finds the real one.
tag: A tag that the guest sees in its metadata. It can't change while the volume is attached.
delete_on_termination:
  - Whether Nova deletes the volume along with the server. For a new attachment it is off unless set.
  - A protected volume refuses it.
stop_server:
  - With O(state=absent), power the server off before detaching. The server stays off.
  - A root volume, a locked server and a state in which Nova would refuse all fail before the server is stopped.
"""
_BOOT = r"""
name: The server's name, matched exactly.
description: Free text of at most 255 characters.
tags: Tags for the server.
metadata: The server's metadata, as a dictionary or as V(key=value,key=value).
flavor: The flavor's name or id. Give this or O(flavor_ram).
flavor_ram: Use the smallest flavor that has at least this many MiB.
flavor_include: With O(flavor_ram), text that the flavor's name must contain.
image: The name or id of the image to boot. Give this or O(boot_volume).
image_exclude: An image whose name contains this text is not used.
boot_volume: The name or id of an existing volume to boot from.
boot_from_volume: Put O(image) on a new root volume of O(volume_size).
volume_size: The new root volume's size, in GiB or with a binary unit such as V(20G).
volume_type:
  - The new root volume's type. It doesn't apply to O(volumes).
  - Where Nova is too old to pass it on, the volume is created first, as C(NAME-root).
terminate_volume:
  - Whether Nova deletes the root volume along with the server.
  - For a O(boot_volume), it follows the rules of C(delete_on_termination) in O(volumes).
network: The name or id of one network. With neither this nor O(nics), the server gets the project's only network, or
  none if it has none.
nics:
  - The networks and ports. An empty list means no network.
  - An entry has one of C(net-id), C(net-name), C(port-id) and C(port-name). It may add C(tag), and one of
    C(v4-fixed-ip), C(v6-fixed-ip) and C(fixed_ip). It is a dictionary, or text such as V(net-name=private,tag=db).
security_groups: The names or ids of security groups for the ports that Nova creates.
availability_zone: Nova's availability zone.
scheduler_hints: Hints for Nova's scheduler, such as C(group) with a server group's id.
key_name: The name of a key pair to install.
userdata: User data, such as a cloud-init file, as plain text. It is sent as it is, spaces included.
config_drive: Whether the server gets a config drive.
volumes:
  - The data volumes. An entry is the name or id of one that exists, or describes one as for
    M(stowage.openstack.volume), which creates or updates it.
  - A new volume with no C(availability_zone) gets the server's zone, if Cinder has one of that name.
  - Multiattach volumes are handed to Nova first, so tell disks apart by id or tag, not by order.
  - Nova deletes a volume with C(delete_on_termination) when the build fails. So that flag is set only when the server
    is active, even with O(wait=false). Clouds before Ussuri can't do that. There, only a volume that this task creates
    may have it.
"""


class ModuleDocFragment:
    VOLUME = documented(volume.OPERATION.own_spec["options"], _VOLUME)
    INFO = documented(volume_info.OPERATION.own_spec["options"], _INFO)
    ATTACHMENT = documented(attachment.OPERATION.own_spec["options"], _ATTACHMENT)
    # Both describe `volume`, and the later one counts.
    BOOT = documented(boot.OPERATION.own_spec["options"], _BOOT, of_entries=_ATTACHMENT + _VOLUME)
