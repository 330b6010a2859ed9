---
# This is documentation. The role checks its variables itself, and takes them as people type them.
argument_specs:
  main:
    short_description: Prove that each volume's newest backup restores
    description:
      - Restores the newest backup of each entry that has a backup schedule to a scratch volume, and removes that volume.
      - A backup that passes gets the time in its metadata, as C(stowage:verified).
    author: The stowage.openstack maintainers
    options:
      stowage_verify_command:
        description:
          - A shell command that must succeed for each backup. It runs as root, in a read-only mount of the scratch volume.
          - Its environment has E(STOWAGE_VOLUME), E(STOWAGE_BACKUP), E(STOWAGE_DEVICE) and E(STOWAGE_MOUNT).
        type: raw
      stowage_verify_host:
        description: The inventory host that runs O(stowage_verify_command).
        type: raw
      stowage_only:
        description:
          - The entries to verify. The default is all that have a backup schedule.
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
