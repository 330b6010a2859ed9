---
# The types are raw because a survey's blank answer, or a yes as text, must get through. The role checks them itself.
argument_specs:
  main:
    short_description: Freeze a host's filesystems, snapshot or back up its volumes, and prune
    description:
      - Acts on the entries whose C(snapshot) or C(backup) is a schedule. That is a mapping with C(series), and
        optionally C(keep), C(keep_within), C(description), C(metadata), C(taken_by) and, for backups,
        C(is_incremental) and C(full_every).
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
          - The names of the entries to copy. Left out, it is all that have a schedule.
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
        description: Seconds that each wait may take. Left out, it is 600, and 24 hours for a backup.
        type: raw
