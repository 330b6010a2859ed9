---
minor_changes:
  - volume_orphan_info - ``copies`` lists the snapshots and backups that failed, that a killed run left, or whose volume is
    gone. The summary has the totals of all copies, and an operator gets the names of projects.
  - volume_cleanup - the kinds ``failed_copy``, ``abandoned_copy`` and ``orphaned_backup`` delete those copies.
  - volume_orphan_info, volume_cleanup - ``described`` names volumes to keep.
breaking_changes:
  - cleanup role - it keeps every volume that a host of the inventory lists in ``stowage_volumes``. Remove an entry to let
    the role take its volume. With the kind ``unattached``, it fails if a host's list can't be read; correct that list, or
    use an inventory without that host.
