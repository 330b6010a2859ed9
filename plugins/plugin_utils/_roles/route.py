# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""How a host's steps reach its cloud."""

from __future__ import annotations

from ...module_utils._cloud.options import CONNECTION, PACE
from ...module_utils._options import Validator, suboptions
from .._defaults import Defaults
from .play import Play
from .variables import Json

_OPTIONS = CONNECTION | PACE


def cloud_arguments(play: Play, settings: Json) -> Json:
    """The variables win over `module_defaults`, and those over where the inventory plugin found the server."""
    given: Json = {name: settings[name] for name in ("cloud", "timeout") if name in settings}
    defaults = Defaults(play.task, play.templar, play.task_vars.get("omit"), _OPTIONS)
    arguments = Validator().tidy(suboptions(_OPTIONS), defaults.under_variables(given))
    cloud, region = play.place()
    if arguments.get("cloud", cloud) != cloud or "auth_url" in arguments.get("auth", ()):
        return arguments
    return {name: value for name, value in (("cloud", cloud), ("region_name", region)) if value} | arguments
