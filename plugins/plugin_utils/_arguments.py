# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""A task's arguments, tidied and validated in the controller, so that both paths get the same ones."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from ansible.module_utils.common.arg_spec import ArgumentSpecValidator
from ansible.module_utils.errors import UnsupportedError

from ..module_utils._errors import invalid
from ..module_utils._operations.operation import Operation
from ..module_utils._options import tidy


def read_arguments(operation: Operation, given: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The arguments to hand to a module, and the options that they come to, with types and defaults."""
    spec = operation.argument_spec
    # Through JSON, as for any module: that drops Ansible's own string types, and spells out dates.
    plain = json.loads(json.dumps(given, default=str))
    arguments = tidy(plain, spec, shorthand=operation.shorthand, kept_blank=operation.kept_blank)
    validation = ArgumentSpecValidator(spec).validate(arguments)
    for error in validation.errors:
        if isinstance(error, UnsupportedError):
            unknown = error.msg.partition(". Supported parameters")[0]
            raise invalid(f"there is no option {unknown}", "see ansible-doc for the ones that there are")
        raise invalid(error.msg.rstrip("."))
    return arguments, validation.validated_parameters
