# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""What the options of the plain modules mean."""

from ..module_utils._operations import image, service_info, transfer
from ..module_utils._operations.operation import Operation
from ..module_utils._operations.types import access, encryption, info, volume_type
from ..module_utils._operations.volume import image_metadata, manage, retype
from ..plugin_utils._docs import documented

_TYPE = r"""
name: The type's name or id. Required, unless there is a list.
state: Whether the type exists.
description: Free text.
is_public: Whether every project may use it. A new type is public unless this says otherwise.
extra_specs: Extra specs to set. The type's other extra specs stay. A null value removes an extra spec.
"""
_TYPE_ACCESS = r"""
name: The type's name or id. Required.
project: The project's name or id. Required, unless there is a list.
project_domain: The name or id of the project's domain, if several projects have that name.
state: Whether the project has access.
"""
_TYPE_ENCRYPTION = r"""
volume_type: The type's name or id. Required, unless there is a list.
state: Whether the type is encrypted.
encryption_provider: The format, such as V(luks). A new encryption needs it.
encryption_cipher: The cipher, such as V(aes-xts-plain64).
encryption_control_location: Whether Nova encrypts, at the front end, or Cinder. A new encryption needs it.
encryption_key_size: The key's size in bits, which is 128, 256 or 512.
"""
_TYPE_INFO = r"""
name: The name or id of one type.
names: The names or ids of several types.
"""
_SERVICE_INFO = r"""
binary: Only the services of this kind, such as V(cinder-volume).
host: Only the services on this host.
"""
_RETYPE = r"""
volume: The volume's name or id. Required, unless there is a list.
new_type: The name or id of the type. Required.
migration_policy: V(on-demand) lets Cinder move the data to another back end.
"""
_IMAGE_METADATA = r"""
volume: The volume's name or id. Required, unless there is a list.
image_metadata: Keys to set. The volume's other keys stay. A null value removes a key. Required.
"""
_MANAGE = r"""
name: The volume's name in Cinder. With O(state=absent) it may be the id. Required, unless there is a list.
state: Whether Cinder manages the volume.
host: The back end and its pool, as in V(host@backend#pool). Required with O(state=present).
source_name: The volume's name on the storage. O(state=present) needs this or O(source_id).
source_id: The volume's id on the storage.
volume_type: The type of the new volume.
availability_zone: The zone of the new volume.
description: Free text for the new volume.
metadata: The metadata of the new volume.
bootable: Whether the new volume is bootable.
"""
_TRANSFER = r"""
volume: The volume's name or id.
volumes: The names or ids of several volumes. They are checked, with the other project's quota, before the first moves.
to_cloud:
  - The credentials for the project that gets the volumes, as a name in C(clouds.yaml) or as such an entry. Required.
  - The region, the interface and the certificates of the task apply to it too.
"""
_IMAGE = r"""
volume: The volume's name or id. Required, unless there is a list.
name: The image's name. Required.
disk_format: The image's format. A new image is V(raw) unless this says otherwise.
container_format: Its container. A new image is V(bare) unless this says otherwise.
visibility: Who may use the image.
properties: Properties to set. The image's other properties stay. A null value removes a property.
force: Upload the volume even if it is attached. The image is like a disk after a power cut. Most clouds refuse this.
"""


def _options(operation: Operation, descriptions: str) -> str:
    return documented(operation.own_spec["options"], descriptions)


class ModuleDocFragment:
    TYPE = _options(volume_type.OPERATION, _TYPE)
    TYPE_ACCESS = _options(access.OPERATION, _TYPE_ACCESS)
    TYPE_ENCRYPTION = _options(encryption.OPERATION, _TYPE_ENCRYPTION)
    TYPE_INFO = _options(info.OPERATION, _TYPE_INFO)
    SERVICE_INFO = _options(service_info.OPERATION, _SERVICE_INFO)
    RETYPE = _options(retype.OPERATION, _RETYPE)
    IMAGE_METADATA = _options(image_metadata.OPERATION, _IMAGE_METADATA)
    MANAGE = _options(manage.OPERATION, _MANAGE)
    TRANSFER = _options(transfer.OPERATION, _TRANSFER)
    IMAGE = _options(image.OPERATION, _IMAGE)
