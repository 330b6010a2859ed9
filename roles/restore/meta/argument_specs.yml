---
# This is documentation. The role checks its variables itself, and takes them as people type them.
argument_specs:
  main:
    short_description: Put a host's volumes back as they were, from snapshots or backups
    description:
      - Fills new volumes from one set of copies, while the old volumes stay in service. Then it unmounts, detaches and
        renames the old volumes, gives their names to the new ones, and provisions those.
      - The old volumes stay until you delete them. A rerun finishes a run that was cut short.
    author: The stowage.openstack maintainers
    options:
      stowage_only:
        description:
          - The entries to restore. Required.
          - A list, or text with commas or newlines between the names.
        type: raw
      stowage_restore_at:
        description:
          - Use the newest complete set from this time or before.
          - A time in UTC such as V(2027-01-02 03:00), a date, a copy's name, an age such as V(12h), or V(yesterday).
        type: raw
        default: now
      stowage_restore_series:
        description: Use only the copies of this series.
        type: raw
      stowage_restore_using:
        description: V(snapshot) or V(backup). With V(any), a snapshot wins if the set has both.
        type: raw
        default: any
      stowage_restore_sources:
        description: Maps an entry's name to the name or id of the volume whose copies fill it. That is its own by default.
        type: raw
      stowage_restore_services:
        description: The systemd units to stop just before the unmount, and to start after the mount.
        type: raw
      stowage_restore_again:
        description: Whether to restore volumes that were already restored from that set.
        type: raw
        default: false
      stowage_restore_previewed:
        description:
          - Maps each host to the time of its set, and overrides O(stowage_restore_at).
          - Check mode leaves it as an artifact, so that a later job of an AWX workflow restores what was previewed.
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
