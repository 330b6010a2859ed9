breaking_changes:
  - server_boot - on clouds before Ussuri, ``delete_on_termination`` and ``terminate_volume`` are refused for a volume that
    exists, because Nova deletes that volume when it aborts the build. To upgrade, leave the option out and delete the
    volume with ``volume``, or let the task create the volume.
  - server_boot, volume - a volume can't have both ``is_protected`` and ``delete_on_termination``. To upgrade, keep one.
  - volume, volume_snapshot - a snapshot that an image boots from is not deleted. To upgrade, delete the image first.
  - volume, volume_snapshot, volume_backup - a change of metadata is refused if MySQL would apply it to another key that
    differs only in case. To upgrade, name both keys, as the message says.
  - volume_backup, server_boot - a character that MySQL can't store, such as an emoji, is refused in a name, description or
    metadata. It left the volume or server stuck. To upgrade, remove the character.
  - volume_backup - with ``is_incremental``, every seventh backup is a full one, so that old ones can be pruned. To keep
    longer chains, raise ``full_every``.
  - volume_backup - on Ceph, a backup of a snapshot is made from a temporary clone if the volume has other backups. To
    upgrade, leave room in the volume quota for the clones, and find backups with ``volume_backup_info`` rather than by
    their ``volume_id``.
minor_changes:
  - Left out, ``timeout`` is 24 hours for an item that waits for a backup, a restore or a migration.
  - A rerun more than ten minutes after a killed create doesn't wait for the lease.
  - volume_backup - a run of a series waits for a backup that is still being taken, and starts no other.
bugfixes:
  - volume_backup, role snapshot - on Ceph, backups of snapshots no longer fail from the second one on, and deleting or
    pruning a failed one no longer destroys the good one. If such a failed backup was deleted already, the good one is
    empty although Cinder shows it as available, so take a new backup.
  - volume_snapshot, volume_backup, server_boot - rivals and lost replies give one resource for a name, as for volumes.
  - volume_snapshot, volume_backup - rivals can't prune a series below ``keep``, a backup's age is that of its data, and
    ``pruned`` lists only copies that are gone.
  - volume_backup - an incremental series goes on after a grow or a failed backup.
  - server_boot - an aborted build deletes no volume that existed. The undo of a failed boot deletes only the root volume
    that the run made, and leaves the reservations of other boots.
  - server_boot, server_volume - a server in a cell that is down is not taken as absent.
  - volume - storage that rounds sizes up no longer gives ``cannot_shrink``, and a driver that writes metadata back no
    longer blocks the name.
  - volume - a migration of an attached volume gets its true verdict on clouds before Yoga, and its temporary twin doesn't
    make the name ambiguous.
