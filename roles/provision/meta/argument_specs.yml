---
# The types are raw because a survey's blank answer, or a yes as text, must get through. The role checks them itself.
argument_specs:
  main:
    short_description: Create, attach, format, mount and grow a host's volumes
    description:
      - Takes each entry of O(stowage_volumes) from nothing to a mounted filesystem, and grows it when its C(size)
        rises.
      - Sets C(stowage_devices), which maps each name to its C(volume_id), C(path), C(device), C(size), C(mount) and
        C(fstype).
    author: The stowage.openstack maintainers
    options:
      stowage_volumes:
        description:
          - The host's volumes, as a list. An entry needs a C(name). Removing an entry removes nothing.
          - It takes the options of M(stowage.openstack.volume) but for C(state), and C(tag), C(device) and
            C(delete_on_termination) of M(stowage.openstack.server_volume).
          - C(mount) is the directory to mount it on. Without one the volume stays raw, and needs no login to the host.
          - C(fstype) is V(ext4) or V(xfs). Left out, a blank disk gets ext4 and either is accepted.
          - C(owner), C(group) and C(mode) apply to the top directory of the filesystem. C(mount_options) and
            C(mkfs_options) go to those programs.
          - C(format) is V(blank), the default, for a disk with no signature whose first and last MiB are zeros;
            V(no_signature); or V(never).
          - C(hide_existing) allows mounting over files. C(mount_shared) allows mounting a multiattach volume.
          - C(find_disk=true) logs in to find a raw volume's disk, and C(find_disk=false) never logs in for it.
          - C(snapshot) and C(backup) name the volume's source as text. As mappings they are schedules for the role
            C(stowage.openstack.snapshot), which also reads C(freeze).
        type: raw
        default: []
      stowage_volume_defaults:
        description: Defaults for every entry of O(stowage_volumes). C(metadata), C(snapshot) and C(backup) merge.
        type: raw
        default: {}
      stowage_only:
        description:
          - The names of the entries to act on. Left out, it is all of them.
          - A list, or text with commas or newlines between the names.
        type: raw
      stowage_server:
        description: The server's name or id. Left out, it is the inventory plugin's C(openstack.id), or the host's name.
        type: raw
      stowage_cloud:
        description: A cloud's name in C(clouds.yaml), or such an entry itself. AWX's credential needs none.
        type: raw
      stowage_delegate:
        description: The host that talks to the cloud.
        type: raw
        default: localhost
      stowage_timeout:
        description: Seconds that each wait may take. Left out, it is 600 in the cloud and 60 for a disk to show.
        type: raw
