# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The edge for an operation that runs as an ordinary module."""

from __future__ import annotations

from ansible.module_utils.basic import AnsibleModule

from ._masking import masked
from ._operations.operation import Operation
from ._options import rules_of
from ._secrets import secrets_in
from ._task import perform


class _Module(AnsibleModule):
    """Masks exactly the secrets: those inside `cloud` too, and not the user and project names inside `auth`."""

    def _load_params(self) -> None:
        super()._load_params()  # type: ignore[no-untyped-call]
        masked(None, self.no_log_values)  # before the call is logged

    @property
    def no_log_values(self) -> set[str]:
        return secrets_in(getattr(self, "params", {}))

    @no_log_values.setter
    def no_log_values(self, _values: set[str]) -> None:
        pass


def run(operation: Operation) -> None:
    module = _Module(operation.spec["options"], **rules_of(operation.spec), supports_check_mode=True)  # type: ignore[no-untyped-call]
    result, warnings = perform(operation, module.params, is_check=module.check_mode, wants_diff=module._diff)
    for warning in warnings:
        module.warn(warning)
    if result.pop("failed", False):
        module.fail_json(**result)
    module.exit_json(**result)
