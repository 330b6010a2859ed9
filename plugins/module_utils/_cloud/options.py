# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The options of every cloud module. Those for the connection are as lenient as openstack.cloud's."""

from __future__ import annotations

import re
from typing import Any

from .._option_types import FLAG, PARSERS, aliased, choice, count, mapping, option, text
from .._options import Spec
from .._secrets import SECRET_WORD

_PATH = option("str", PARSERS["path"])


def _name(value: Any, cure: str = "give only a name") -> str:
    """Whatever isn't plainly a name may hold a password, and messages repeat these names."""
    if isinstance(value, list) or re.search(rf"[][{{}}=\n]|:[ /]|({SECRET_WORD}):", name := text(value)):
        raise ValueError(cure)
    return name


def _cloud(value: Any) -> str | dict[str, Any]:
    if isinstance(value, dict) or (isinstance(value, str) and value.lstrip().startswith("{")):
        return mapping(value)
    return _name(value, "give a cloud's name, or a mapping such as an entry of clouds.yaml")


CONNECTION: Spec = {
    "cloud": option("raw", _cloud, no_log=True),
    "auth": option("dict", no_log=True),
    "auth_type": option("str", _name),
    "region_name": option("str", _name),
    "validate_certs": aliased(FLAG, "verify"),
    "ca_cert": aliased(_PATH, "cacert"),
    "client_cert": aliased(_PATH, "cert"),
    "client_key": aliased(_PATH, "key") | {"no_log": True},
    "api_timeout": count(1, 10**6),
    "interface": choice("public", "internal", "admin", aliases=["endpoint_type"]),
    "sdk_log_path": _PATH,
    "sdk_log_level": choice("INFO", "DEBUG", default="INFO"),
}
PACE: Spec = {"wait": option("bool", default=True), "timeout": count(1), "concurrency": count(1, 200, default=20)}
