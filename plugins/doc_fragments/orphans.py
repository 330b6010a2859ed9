# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""What the options of the report and the cleanup mean."""

from ..module_utils._operations.cleanup.policy import CLEANUP_OPTIONS, REPORT_OPTIONS
from ..plugin_utils._docs import documented

_OPTIONS = r"""
name_pattern: Globs such as V(ci-*), one of which a volume's name must match. An empty list selects nothing.
metadata: Keys and values that a volume must have.
volumes: Ids of volumes or copies, such as those approved from a report. An empty list selects nothing.
whole_project: Select every volume. O(name_pattern), O(metadata) and O(volumes) still narrow that, and each other.
all_projects: Look in every project. It needs the administrator's role.
kinds:
  - The kinds of orphan to deal with. Left out, a report has all, and a cleanup has V(duplicate) and V(failed).
  - V(duplicate) is proven to be surplus. Two runs created the same name at once, a backup left its temporary clone,
    or Kubernetes retried a create.
  - V(failed) is in error, and Cinder shows that its creation failed.
  - V(unattached) is any other idle volume. It may hold data.
  - V(stale_attachment) is held by a server that is proven deleted.
  - V(stuck) has been in a transitional state for longer than O(min_age).
  - V(failed_copy) is a snapshot or backup in an error state.
  - V(abandoned_copy) is a snapshot or backup that a run of this collection took and never finished.
  - V(orphaned_backup) is a backup whose volume is gone. It may be all that is left of that data.
min_age:
  - How long a volume must have been idle, by the cloud's clock. A new snapshot or backup counts as activity.
  - A duration is a number with one of the units s, min, h, d and w.
include_managed_by: Also look at the volumes of these owners. Otherwise their volumes are kept, except duplicates.
cascade:
  - Also look at volumes that have snapshots. Cleanup deletes the snapshots with them.
  - A volume is still kept if an image boots from one of its snapshots.
described: The names or ids of volumes that are wanted. They are kept, and so are the backups of those that are gone.
price:
  - What a GiB costs a month, as a number, or a dictionary by volume type with an optional key C(default).
  - The keys C(snapshot) and C(backup) are for copies.
report_dir:
  - A directory to write the whole report to, as C(stowage-orphans.md) and C(stowage-orphans.csv).
  - They replace the files of an earlier run, and are written in check mode too.
full_result: Return every entry, even if that makes the result larger than AWX shows.
grace:
  - The time between marking a volume and deleting it. Changing this option doesn't change existing marks.
  - V(0s) deletes in one run, marked or not.
idle_since:
  - Keep each volume that had any activity after this time, such as the C(summary.as_of) of an approved report.
  - It is an ISO 8601 time, in UTC unless it names another zone.
max_count: If the run would delete more volumes than this, it fails and changes nothing.
max_size: If the run would delete more than this, it fails and changes nothing. It is in GiB, or has a unit.
backup_first:
  - Back each volume up, and wait for that, before deleting it. A rerun uses an earlier run's backup.
  - A volume whose creation is proven to have failed needs none. Any other volume in error is kept.
"""


class ModuleDocFragment:
    REPORT = documented(REPORT_OPTIONS, _OPTIONS)
    CLEANUP = documented(CLEANUP_OPTIONS, _OPTIONS)
