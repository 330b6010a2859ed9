# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

from ..module_utils._operations.volume.manage import OPERATION
from ..plugin_utils._action import CloudAction


class ActionModule(CloudAction):
    operation = OPERATION
