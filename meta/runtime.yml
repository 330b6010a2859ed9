---
requires_ansible: ">=2.16.0"
action_groups:
  all:
    - server_boot
    - server_volume
    - volume
    - volume_backup
    - volume_backup_info
    - volume_cleanup
    - volume_info
    - volume_orphan_info
    - volume_quota_info
    - volume_snapshot
    - volume_snapshot_info
