# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The edge for an operation that runs as an ordinary module."""

from __future__ import annotations

from ansible.module_utils.basic import AnsibleModule

from ._operations.operation import Operation
from ._options import rules_of
from ._secrets import unsealed
from ._task import perform


def run_module(operation: Operation) -> None:
    module = AnsibleModule(operation.spec["options"], **rules_of(operation.spec), supports_check_mode=True)
    options = unsealed(module.params)
    removed = options.pop("removed", ())
    result, warnings = perform(operation, options, is_check=module.check_mode, wants_diff=module._diff, removed=removed)
    for warning in warnings:
        module.warn(warning)
    if result.pop("failed", False):
        module.fail_json(**result)
    module.exit_json(**result)
