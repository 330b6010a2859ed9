---
# The types are raw because a survey's blank answer, or a yes as text, must get through. The role checks them itself.
argument_specs:
  main:
    short_description: Unmount and detach volumes
    description:
      - Unmounts the volumes that O(stowage_only) names, removes them from C(/etc/fstab) and detaches them.
      - A disk that is in use, or that may be, stays attached.
    author: The stowage.openstack maintainers
    options:
      stowage_release_delete:
        description: Whether to delete the volumes too.
        type: raw
        default: false
      stowage_volumes:
        description: The host's volumes. The role C(stowage.openstack.provision) lists the keys of an entry.
        type: raw
        default: []
      stowage_volume_defaults:
        description: Defaults for every entry of O(stowage_volumes). C(metadata), C(snapshot) and C(backup) merge.
        type: raw
        default: {}
      stowage_only:
        description:
          - The volumes to release. Required. They needn't still be in O(stowage_volumes).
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
