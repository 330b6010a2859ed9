# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""What a login's catalog says about one service."""

from __future__ import annotations

from collections.abc import Mapping

from .._errors import Code, Failure, listed
from .microversions import Service


class NotInCatalog(Failure):
    """The region has no such service, on any interface."""


def not_in_catalog(service: Service, region: str | None, other_regions: set[str]) -> NotInCatalog:
    cause = f"the catalog offers no {service}" + (f" in region {region}" if region else "")
    cure = "check the region, and that the login has a project"
    if other_regions:
        cure = f"set `region_name` to a region that has it ({listed(other_regions)})"
    return NotInCatalog(Code.BAD_CONFIG, cause, cure)


def refuse_to_guess_the_region(service: Service, url_by_region: Mapping[str, str]) -> None:
    """For a task with no region. The SDK would take the first one, and the catalog's order means nothing."""
    if len({url.rstrip("/") for url in url_by_region.values()}) > 1:
        cause = f"the cloud has {service} in several regions, and none is chosen"
        raise Failure(Code.BAD_CONFIG, cause, f"set `region_name` to one of {listed(url_by_region)}")
