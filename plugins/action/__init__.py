# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Ansible imports this before any action. It must run on any Python, to say that the rest can't."""

import sys

from ansible.release import __version__

if sys.version_info < (3, 10) or tuple(map(int, __version__.split(".")[:2])) < (2, 16):
    # Ansible would turn an error into a warning, and then say that the module doesn't exist.
    sys.exit(
        "ERROR: stowage.openstack needs Python 3.10 and ansible-core 2.16 or later, and this is Python "
        f"{sys.version_info[0]}.{sys.version_info[1]} with ansible-core {__version__}; upgrade them, or in AWX use a "
        "newer execution environment."
    )
