# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""What the options of the modules for snapshots and backups mean."""

from ..module_utils._operations.copies import info, module
from ..plugin_utils._docs import documented

_COPY = r"""
volume:
  - The volume's name or id. Required, unless there is a list.
  - With O(state=absent) it may be left out, if the name is unique in the project.
  - For a backup, a volume that was deleted can still be named by its id.
name:
  - The name or id of the copy (the snapshot or backup). If the volume has a copy of that name, no new copy is taken.
  - Optional with O(series). Each run then takes a new copy, named like V(nightly-20270102T030000Z).
  - With such a name, if a backup of the series is still running, the task waits for that backup and starts no other.
state: Whether the copy exists.
description: Free text of at most 255 characters. Blank text empties it.
metadata: Keys to set. The copy's other keys stay. A null value removes a key.
  In a list, these keys merge with each entry's keys.
force: Take the copy even if the volume is attached. The copy is then as consistent as the disk after a power cut.
series: A name such as V(nightly). The copies of one volume with the same series are pruned together.
keep: How many good copies of the series stay, including the new copy. Failed copies don't count.
keep_within:
  - Copies younger than this stay, such as V(36h), V(7d) or V(4w). The units are s, min, h, d and w.
  - A copy stays if any of the options that start with C(keep) keeps it.
keep_daily: Keep the newest good copy of each of the last N days that have a copy. Days are in UTC.
keep_weekly: As O(keep_daily), for weeks from Monday to Sunday.
keep_monthly: As O(keep_daily), for months.
keep_yearly: As O(keep_daily), for years.
snapshot:
  - The name or id of one of the volume's snapshots, to back up instead of the volume as it is now.
  - Cinder's Ceph driver can back up only one snapshot of a volume. There, later backups are full backups of a temporary
    clone of the snapshot. The clone needs room in the volume quota, and is the backup's C(volume_id).
is_incremental:
  - Store only what changed since the volume's last backup.
  - A full backup is taken if there is no earlier one, if the volume has grown, if the last incremental backup failed,
    and as O(full_every) says.
full_every:
  - With O(is_incremental), every Nth backup of the volume is a full one.
  - A full backup can't be pruned while incremental backups depend on it.
"""
_INFO = r"""
name: A name or an id.
volume:
  - The name or id of the volume that the copies were taken of. An unknown volume matches nothing.
  - If no volume has the name, it finds the backups of deleted volumes that had it.
  - After a restore, a volume also has the copies of the volume that it replaced.
volumes: Several such names or ids.
max_age:
  - Returns in C(overdue) each of those volumes that has no good copy younger than this, such as V(26h) or V(8d).
  - With O(series), only that series counts. A name that matches nothing is overdue too.
series: The series that the copies belong to.
status: A state, such as V(available) or V(error).
details: V(false) fills in only C(id) and C(name).
"""


class ModuleDocFragment:
    SNAPSHOT = documented(module.SNAPSHOT.own_spec["options"], _COPY)
    BACKUP = documented(module.BACKUP.own_spec["options"], _COPY)
    INFO = documented(info.SNAPSHOT_INFO.own_spec["options"], _INFO)
