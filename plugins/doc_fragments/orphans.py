# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options:
  name_pattern:
    description: Globs such as V(ci-*), one of which a volume's name must match. An empty list selects nothing.
    type: list
    elements: str
  metadata:
    description: Keys and values that a volume must have.
    type: dict
  volumes:
    description: Ids, such as those approved from a report. An empty list selects nothing.
    type: list
    elements: str
  whole_project:
    description: Select every volume. O(name_pattern), O(metadata) and O(volumes) still narrow that, and each other.
    type: bool
    default: false
  all_projects:
    description: Look in every project. It needs the administrator's role.
    type: bool
    default: false
  kinds:
    description:
      - The kinds of orphan to deal with. Left out, a report has all, and a cleanup has V(duplicate) and V(failed).
      - V(duplicate) is proven to be surplus. It lost this collection's race for a name, is its leftover temporary
        clone, or was left by a retried create of Kubernetes.
      - V(failed) is in error, and Cinder shows that its creation failed.
      - V(unattached) is any other idle volume. It may hold data.
      - V(stale_attachment) is held by a server that is proven deleted.
      - V(stuck) has been in a passing state for longer than O(min_age).
    type: list
    elements: str
    choices: [duplicate, failed, unattached, stale_attachment, stuck]
  min_age:
    description:
      - How long ago, on the cloud's clock, the volume's last activity must be. Snapshots and backups count.
      - A duration is a number with one of the units s, min, h, d and w.
    type: str
    default: 24h
  include_managed_by:
    description: Owners whose volumes count too. Otherwise they are kept, duplicates aside.
    type: list
    elements: str
    choices: [kubernetes, juju, trove, manila]
  cascade:
    description:
      - Count volumes that have snapshots too. Cleanup deletes the snapshots with them.
      - A volume is still kept if an image boots from one of its snapshots.
    type: bool
    default: false
  price:
    description: What a GiB costs a month, as a number, or a dictionary by volume type with an optional key C(default).
    type: raw
  report_dir:
    description:
      - A directory to write the whole report to, as C(stowage-orphans.md) and C(stowage-orphans.csv).
      - They replace the files of an earlier run, and are written in check mode too.
    type: path
  full_result:
    description: Return every entry, even if that makes the result larger than AWX shows.
    type: bool
    default: false
"""
