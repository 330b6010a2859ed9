---
# This is documentation. The role checks its variables itself, and takes them as people type them.
argument_specs:
  main:
    short_description: Bring volumes from another server to this host
    description:
      - Runs on the destination, whose O(stowage_volumes) lists the volumes. It checks the destination, releases them on
        the source, and provisions them here. A rerun continues where the last run stopped.
    author: The stowage.openstack maintainers
    options:
      stowage_move_from:
        description: The inventory host that has the volumes. Not needed if its server is deleted or detached them.
        type: raw
      stowage_move_stop_source:
        description: Whether to power the source off if it can't be reached. It stays off.
        type: raw
        default: false
      stowage_only:
        description:
          - The entries to move. Required.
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
