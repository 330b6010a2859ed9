# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""From the connection options, clouds.yaml and OS_ variables to one cloud's settings, through openstacksdk."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .._errors import Code, Failure, listed, quoted
from .refusals import one_line

try:
    import yaml
    from keystoneauth1 import loading
    from keystoneauth1.exceptions import MissingRequiredOptions
    from openstack.config import cloud_region, loader
except ImportError:
    HAS_SDK = False
else:
    HAS_SDK = True

_SDK_NAMES = {
    "auth": "auth",
    "auth_type": "auth_type",
    "region_name": "region_name",
    "validate_certs": "verify",
    "ca_cert": "cacert",
    "client_cert": "cert",
    "client_key": "key",
    "api_timeout": "api_timeout",
    "interface": "interface",
}


def load_login_plugins() -> None:
    """Finding them takes a search of all installed packages, which a process that forks can do once."""
    if HAS_SDK:
        loading.get_plugin_loader("password")


def load_region(options: Mapping[str, Any]) -> cloud_region.CloudRegion:
    if not HAS_SDK:
        cure = f"run `{sys.executable} -m pip install openstacksdk`, or set ansible_python_interpreter"
        raise Failure(Code.MISSING_SDK, f"openstacksdk is not installed for {sys.executable}", cure)
    cloud = options["cloud"]
    arguments: dict[str, Any] = dict(cloud) if isinstance(cloud, Mapping) else {"cloud": cloud}
    arguments |= {theirs: options[ours] for ours, theirs in _SDK_NAMES.items() if options[ours] is not None}
    # The SDK would lay a whole login over the default cloud, whose project or kind of login could then win.
    is_whole = not arguments.get("cloud") and bool(cloud or "auth_url" in (options["auth"] or ()))
    config = None
    try:
        config = loader.OpenStackConfig(
            config_files=[] if is_whole else _chosen_file("clouds", "OS_CLIENT_CONFIG_FILE"),
            secure_files=[] if is_whole else _chosen_file("secure", "OS_CLIENT_SECURE_FILE"),
            vendor_files=_searched("clouds-public"),
            load_envvars=not is_whole,
        )
        region = config.get_one(**arguments)
    except Failure:
        raise
    except Exception as error:  # for a malformed file, the SDK raises whatever it trips over
        if is_whole:
            cause = f"the task's login is unusable ({one_line(str(error))})"
            raise Failure(Code.BAD_CONFIG, cause, "give all of it, as nothing is added from elsewhere") from None
        raise _explain(error, config, arguments.get("cloud")) from None
    _check_certificates(region)
    offered = config.cloud_config["clouds"].get(region.name, {}).get("regions") or ()
    if len(offered) > 1 and not arguments.get("region_name"):
        # Horizon lists all of a cloud's regions in the file. The SDK takes the first, which nobody chose.
        region.config["region_name"] = ""
    return region


def _searched(stem: str) -> list[str]:
    """The SDK's own search path starts at the working directory of the moment when it was imported."""
    directories = [Path.cwd(), *map(Path, loader.CONFIG_SEARCH_PATH[1:])]
    return [str(directory / f"{stem}.{suffix}") for directory in directories for suffix in ("yaml", "yml", "json")]


def _chosen_file(stem: str, variable: str) -> list[str]:
    """The SDK passes over a missing or broken file, and the next may describe another cloud under the same name."""
    chosen = os.environ.get(variable) or next(filter(os.path.exists, _searched(stem)), "")
    if not os.access(chosen, os.R_OK):
        return []
    path = Path(chosen)
    try:
        (json.loads if path.suffix == ".json" else yaml.safe_load)(path.read_text())  # decoded as the SDK will
    except UnicodeError:
        raise Failure(Code.BAD_CONFIG, f"{path} isn't in the locale's encoding", "use UTF-8 for both") from None
    except (yaml.YAMLError, ValueError) as error:
        # The parser's own words may quote a secret.
        mark = getattr(error, "problem_mark", None)
        cause = f"{path} can't be parsed" + (f" at line {mark.line + 1}" if mark else "")
        raise Failure(
            Code.BAD_CONFIG, cause, "check the indentation, and quote values with special characters"
        ) from None
    return [chosen]


def _explain(error: Exception, config: loader.OpenStackConfig | None, name: str | None) -> Failure:
    if config is None:
        return Failure(Code.BAD_CONFIG, f"clouds.yaml or secure.yaml can't be read ({one_line(str(error))})")
    source = config.config_filename
    in_file = set(config.get_cloud_names()) - {config.envvar_key} if source else set()
    name = name or config.default_cloud
    if name == config.envvar_key and in_file:
        cause = f"OS_ variables with no complete login take precedence over {source}"
        return Failure(Code.BAD_CONFIG, cause, f"set `cloud` or OS_CLOUD to one of {listed(in_file)}")
    if in_file and name not in in_file:
        cause = f"{source} has no cloud {quoted(name)}" if name else f"{source} has several clouds and none is chosen"
        return Failure(Code.BAD_CONFIG, cause, f"set `cloud` to one of {listed(in_file)}")
    if source and name == "defaults" and isinstance(error, MissingRequiredOptions):
        return Failure(Code.BAD_CONFIG, f"{source} describes no cloud", "add one under the key `clouds`")
    if not source and name != config.envvar_key and (name != "defaults" or isinstance(error, MissingRequiredOptions)):
        if named := os.environ.get("OS_CLIENT_CONFIG_FILE"):
            return Failure(Code.BAD_CONFIG, f"{named} can't be read", "correct OS_CLIENT_CONFIG_FILE, or unset it")
        cure = "put one beside the playbook or in ~/.config/openstack, or give `auth` with an auth_url"
        return Failure(Code.BAD_CONFIG, "no clouds.yaml was found and no login was given", cure)
    return Failure(Code.BAD_CONFIG, f"the settings of cloud {quoted(name or '')} are unusable ({one_line(str(error))})")


def _check_certificates(region: cloud_region.CloudRegion) -> None:
    authority, client = region.get_requests_verify_args()
    for path in (authority, *(client if isinstance(client, tuple) else (client,))):
        if isinstance(path, str) and not os.access(path, os.R_OK):
            # A key's path counts as a secret, and is masked like one.
            cause = f"the certificate or key file {quoted(path[:200])} can't be read"
            raise Failure(Code.BAD_CONFIG, cause, "correct its path")
