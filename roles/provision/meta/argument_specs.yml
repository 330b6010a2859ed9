---
# This is documentation. The role checks its variables itself, and takes them as people type them.
argument_specs:
  main:
    short_description: Create, attach, format, mount and grow a host's volumes
    description:
      - Creates, attaches, formats and mounts each volume in O(stowage_volumes). Grows a volume when you raise its
        C(size).
      - Sets C(stowage_devices), which maps each name to its C(volume_id), C(path), C(device), C(size), C(mount) and
        C(fstype).
    author: The stowage.openstack maintainers
    options:
      stowage_volumes:
        description: The host's volumes, as a list. Removing an entry doesn't detach or delete its volume.
        type: raw
        default: []
        options:
          name: {description: The volume's name. An entry needs this or an C(id)., type: str}
          id: {description: Binds the entry to that volume. It never creates one. With C(name) it renames., type: str}
          size: &volume {description: As in M(stowage.openstack.volume)., type: raw}
          description: *volume
          volume_type: *volume
          availability_zone: *volume
          image: *volume
          volume: *volume
          is_bootable: *volume
          is_readonly: *volume
          is_multiattach: *volume
          is_protected: *volume
          metadata: *volume
          scheduler_hints: *volume
          retype: *volume
          cascade: *volume
          tag: &attachment {description: As in M(stowage.openstack.server_volume)., type: raw}
          device: *attachment
          delete_on_termination: *attachment
          mount: {description: The directory or V(/) for the root volume. Without it the volume stays raw., type: str}
          fstype: &mount {description: As in an entry of M(stowage.openstack.volume_mount)., type: raw}
          partition: *mount
          mount_options: *mount
          mkfs_options: *mount
          format: *mount
          hide_existing: *mount
          leave_as_found: *mount
          seal_mount_point: *mount
          grow_filesystem: *mount
          owner: *mount
          group: *mount
          mode: *mount
          mount_shared: {description: Allows mounting a multiattach volume. Set it on one host only., type: bool}
          find_disk:
            description: Whether to connect to the host for a raw volume. Unset, only release, move and restore connect.
            type: bool
          freeze: {description: Whether to freeze it for a snapshot. It is on with C(mount) or C(find_disk)., type: bool}
          snapshot:
            description: &copy Text names the new volume's source. A mapping is a schedule, and a list holds several.
              V(false) drops the defaults.
            type: raw
            options: &schedule
              series: {description: The series of the copies. A schedule needs it., type: str}
              taken_by: {description: The one host that copies a shared volume., type: str}
              source: {description: The copy to create the volume from., type: str}
              keep: &copies {description: As in M(stowage.openstack.volume_snapshot)., type: raw}
              keep_within: *copies
              keep_daily: *copies
              keep_weekly: *copies
              keep_monthly: *copies
              keep_yearly: *copies
              description: *copies
              metadata: *copies
          backup:
            description: *copy
            type: raw
            options:
              <<: *schedule
              is_incremental: &backups {description: As in M(stowage.openstack.volume_backup)., type: raw}
              full_every: *backups
      stowage_volume_defaults:
        description: Defaults for every entry of O(stowage_volumes). C(metadata), C(snapshot) and C(backup) merge.
        type: raw
        default: {}
      stowage_volume_overrides:
        description:
          - Maps the name or id of an entry to keys that override that entry's own keys.
          - So a host can change one size without repeating its group's list.
        type: raw
        default: {}
      stowage_only:
        description:
          - The names or ids of the entries to act on. The default is all of them.
          - A list, or text with commas or newlines between the names.
        type: raw
      stowage_server:
        description: The server's name or id. The default is the inventory plugin's C(openstack.id), or the host's name.
        type: raw
      stowage_cloud:
        description: A cloud's name in C(clouds.yaml), or such an entry itself. AWX's credential needs none.
        type: raw
      stowage_delegate:
        description: The host that talks to the cloud.
        type: raw
        default: localhost
      stowage_timeout:
        description: Seconds that each wait may take. Left out, each module has its own default.
        type: raw
