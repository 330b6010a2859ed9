# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The keys that this collection keeps in metadata. docs/guarantees.md gives their formats, which are stable."""

from __future__ import annotations

PREFIX = "stowage:"
CLAIM = "stowage:claim"
PROTECTED = "stowage:protected"
MARK = "stowage:mark"
SERIES = "stowage:series"
UNCONFIRMED = "stowage:unconfirmed"
UNBOOTED = "stowage:unbooted"
ORIGIN = "stowage:origin"
TAKEN_AT = "stowage:taken_at"
SCRATCH = "stowage:scratch"
ROUNDED = "stowage:rounded"

# Cinder shows these among a volume's metadata, but keeps them apart and ignores writes to them.
CINDERS_OWN = frozenset({"readonly", "attached_mode"})
