# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The one error that guest code raises on purpose."""

from __future__ import annotations


class GuestError(Exception):
    """A refusal or a failure, with a stable code and one sentence for the user."""

    def __init__(self, code: str, message: str, volume_id: str | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.volume_id = volume_id
