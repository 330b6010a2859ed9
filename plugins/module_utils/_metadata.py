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
VOLUME_NAME = "stowage:volume"
VOLUME_TYPE = "stowage:volume_type"
SET = "stowage:set"
MANAGED_FROM = "stowage:managed_from"
SOURCE_VOLUME = "stowage:source_volume"
VERIFIED = "stowage:verified"
# These two start a key. Its value is the volume's own id, so the key means nothing on a volume that a backup fills.
REPLACES = "stowage:replaces:"
RESTORED = "stowage:restored:"

# Cinder shows these among a volume's metadata, but keeps them apart and ignores writes to them.
CINDERS_OWN = frozenset({"readonly", "attached_mode"})
