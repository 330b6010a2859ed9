breaking_changes:
  - volume_cleanup, volume_orphan_info - the kinds ``duplicate`` and ``failed`` need proof, which docs/cleanup.md lists. A
    volume that only shares a name with an attached one, or is only in ``error``, is now ``unattached``, and its old mark
    is void. To keep deleting such volumes, add ``unattached`` to ``kinds`` with a narrow scope.
  - server_volume - ``delete_on_termination`` is refused for a protected volume. To upgrade, leave out that option or lift
    the protection.
minor_changes:
  - volume_cleanup - the new option ``idle_since`` keeps volumes that had activity after a given time, such as that of an
    approved report.
bugfixes:
  - volume_cleanup - a volume that was filled within ten minutes of its creation is no longer deleted by default, or deleted
    without the backup that ``backup_first`` asks for.
  - volume_cleanup - a volume is kept if an image boots from one of its snapshots, or if a clone, backup or image is made
    from it during the run.
  - volume_cleanup, volume_orphan_info - snapshots and backups count as activity, and void a mark.
  - volume_cleanup - a rerun finishes a run that was cut short during or after the backup of ``backup_first``.
  - server_volume - a detach fails with ``records_disagree`` and names the record, if Cinder still holds the volume for that
    server, as after a failed live migration.
  - server_volume - a root volume, or a server that can't be stopped, is refused before ``stop_server`` stops any server.
  - server_volume - a task that meets the end of a volume's migration waits for it, and no longer reports ``records_disagree``.
  - server_volume - one detach removes a shared volume that an older Nova attached to the same server several times.
