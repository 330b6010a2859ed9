---
# This is documentation. The role checks its variables itself, and takes them as people type them.
argument_specs:
  main:
    short_description: Freeze a host's filesystems, snapshot or back up its volumes, and prune
    description:
      - Acts on the entries whose C(snapshot) or C(backup) is a schedule.
      - The host thaws by itself if the controller never does.
    author: The stowage.openstack maintainers
    options:
      stowage_snapshot_series:
        description: Take only the schedules of this series. Left out, all are taken.
        type: raw
      stowage_snapshot_freeze_timeout:
        description: Seconds after which the host thaws by itself. Snapshots that took longer are deleted.
        type: raw
        default: 60
      stowage_only:
        description:
          - The names of the entries to copy. The default is all that have a schedule.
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
