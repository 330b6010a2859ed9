---
minor_changes:
  - The role and playbook ``restore`` put a host's volumes back from one set of snapshots or backups, and keep the old volumes.
  - The role and playbook ``verify`` restore each newest backup to a scratch volume, and can run a command on it.
  - volume_snapshot, volume_backup - ``keep_daily``, ``keep_weekly``, ``keep_monthly`` and ``keep_yearly`` keep the newest
    member of each period.
  - volume_snapshot, volume_backup - a new copy has ``stowage:volume``, ``stowage:volume_type`` and ``stowage:set`` in its
    metadata.
  - volume_snapshot_info, volume_backup_info - ``volumes`` and ``max_age`` return the volumes that are ``overdue``.
  - snapshot role - an entry can have a list of schedules, and ``stowage_copies`` says what was taken and pruned.
  - provision role - it warns when it creates a blank volume with the name of a deleted one that has backups.
  - awx_setup - it adds the template "verify" and the workflow "restore with approval".
breaking_changes:
  - volume_backup_info - if no volume has the name in ``volume``, it returns the backups of deleted volumes that had that
    name. It used to return none. If a playbook deletes all that this module returns, give the volume's id instead.
