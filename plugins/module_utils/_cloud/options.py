# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The options of every cloud module. Those for the connection are as lenient as openstack.cloud's."""

from __future__ import annotations

from typing import Any

from .._option_types import FLAG, PARSERS, SETTING, aliased, choice, count, mapping, option, text
from .._options import Spec

_PATH = option("str", PARSERS["path"])


def _cloud(value: Any) -> str | dict[str, Any]:
    """Whatever isn't plainly a name may hold a password."""
    if isinstance(value, dict) or (isinstance(value, str) and value.lstrip().startswith("{")):
        return mapping(value)
    if isinstance(value, list) or not set("{}[]=\n").isdisjoint(name := text(value)) or ": " in name:
        raise ValueError("give a cloud's name, or a mapping such as an entry of clouds.yaml")
    return name


CONNECTION: Spec = {
    "cloud": option("raw", _cloud, no_log=True),
    "auth": option("dict", no_log=True),
    "auth_type": SETTING,
    "region_name": SETTING,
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
