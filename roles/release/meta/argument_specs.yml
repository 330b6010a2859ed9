---
# This is documentation. The role checks its variables itself, and takes them as people type them.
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
      stowage_only:
        description:
          - The volumes to release. Required. They needn't still be in O(stowage_volumes).
          - A list, or text with commas or newlines between the names.
        type: raw
      stowage_volumes: &shared
        description: As in the role C(stowage.openstack.provision), which also lists the keys of an entry.
        type: raw
      stowage_volume_defaults: *shared
      stowage_volume_overrides: *shared
      stowage_server: *shared
      stowage_cloud: *shared
      stowage_delegate: *shared
      stowage_timeout: *shared
