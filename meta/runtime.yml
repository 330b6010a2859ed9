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
    - volume_image
    - volume_image_metadata
    - volume_info
    - volume_manage
    - volume_orphan_info
    - volume_quota_info
    - volume_retype
    - volume_service_info
    - volume_snapshot
    - volume_snapshot_info
    - volume_transfer
    - volume_type
    - volume_type_access
    - volume_type_encryption
    - volume_type_info
