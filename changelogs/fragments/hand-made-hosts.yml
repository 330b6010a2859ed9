---
minor_changes:
  - volume_mount and the roles - a filesystem in a partition is mounted, grown, frozen, released and moved. The key
    ``partition`` chooses among several.
  - "volume_mount and the roles - ``mount: /`` grows the root volume's partition and filesystem online, and
    ``fstype: swap`` makes a volume swap."
  - volume_mount and the roles - a new filesystem gets its SELinux label, and an existing ext2 or ext3 can be mounted.
  - volume_mount - there are new keys ``name``, ``has_source``, ``is_encrypted``, ``holds``, ``leave_as_found``,
    ``seal_mount_point`` and ``grow_filesystem``, and a new option ``strict``. An entry with no ``mount`` is only waited
    for. A copy of ``/etc/fstab`` is saved before it changes.
  - volume_device_info - it takes ``name`` and ``missing_ok``, and returns ``holds``, ``mount``, ``fstype``,
    ``mount_options`` and ``entry``.
  - volume_freeze - it takes ``name``, and returns ``unmounted`` and ``ended_by``.
breaking_changes:
  - "volume_mount and the roles - the bare directory under a mount is made immutable until the volume is released, so the
    first run after the upgrade reports a change. Set ``seal_mount_point: false`` if something must write there while the
    volume is absent."
  - "volume_mount and the roles - taking ``mount_options`` out of an entry leaves the options as they are. Write
    ``mount_options: defaults`` to clear them."
  - "volume_mount and the roles - ``format: no_signature`` no longer formats a volume that has a source, a spare
    superblock of ext4 or XFS, or a line in ``/etc/fstab``. Run ``mkfs`` on such a volume yourself."
  - volume_mount and the roles - a line of ``/etc/fstab`` that puts another disk on a mounted volume's directory is
    refused. It was replaced. Remove that line.
  - volume_mount - ``actions`` are in the past tense and name the volume, such as ``unmounted db1-data from /srv``. Update
    tasks that compare them.
bugfixes:
  - volume_mount and the roles - options that were set by hand, such as ``ro`` and ``nosuid``, are kept.
  - volume_mount and the roles - a clone can no longer come up in place of a source that ``/etc/fstab`` names by UUID or
    label, and the release of a clone leaves its source's line and mount alone.
  - volume_mount and the roles - a filesystem that has lost its first MiB is no longer formatted.
  - volume_mount and the roles - a release comments out hand-written lines and names each, and refuses if a line that it
    can't trace would stop the next boot. A release that fails also restores mounts that have no line.
  - volume_mount and the roles - an option that a remount can't change applies from the next mount, and ``ro`` works with
    a new ``owner``. Both failed.
  - volume_freeze - a filesystem whose flush stalls no longer keeps the others frozen past ``timeout``.
