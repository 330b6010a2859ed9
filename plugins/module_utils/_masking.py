# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Keeping secrets out of what Ansible shows and logs."""

from __future__ import annotations

from typing import TypeVar

T = TypeVar("T")

try:
    from ansible.module_utils.secrets import register_secrets  # type: ignore[import-not-found,unused-ignore]
except ImportError:
    from ansible.module_utils.common.parameters import remove_values

    def masked(value: T, secrets: set[str]) -> T:
        return remove_values(value, secrets) if secrets else value

else:

    def masked(value: T, secrets: set[str]) -> T:
        """From ansible-core 2.22 on, Ansible masks what is registered, wherever that shows."""
        register_secrets(secrets)
        return value
