# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""A task's arguments, tidied and validated in the controller, so that both paths get the same ones."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ansible.release import __version__

from ..module_utils._option_types import Option
from ..module_utils._options import Validator, complete

_IS_NULL_BLANK = tuple(map(int, __version__.split(".")[:2])) < (2, 19)


def read_arguments(
    spec: Option, given: Mapping[str, Any], *, is_check: bool = False
) -> tuple[dict[str, Any], dict[str, Any], list[str]]:
    """The arguments to hand to a module, the options that they come to with their defaults, and any warnings."""
    validator = Validator(is_check, _IS_NULL_BLANK)
    arguments = validator.tidy(spec, given)
    # From 2.22 on, Ansible would hide each name and number inside these, in all that the run prints.
    hidden = {name: value for name, value in arguments.items() if spec["options"][name].get("no_log")}
    options = complete(spec, {name: value for name, value in arguments.items() if name not in hidden})
    return arguments, options | hidden, validator.warnings
