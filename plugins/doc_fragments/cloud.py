# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

from ..module_utils._cloud.options import CONNECTION, PACE
from ..plugin_utils._docs import documented

_OPTIONS = r"""
cloud:
  - A cloud's name in C(clouds.yaml), or a dictionary that has what such an entry has.
  - A dictionary must hold all the credentials. Nothing is added from C(clouds.yaml) or the C(OS_) variables.
  - Not needed when E(OS_CLOUD) or the other C(OS_) variables are set, or when the file has one cloud only.
auth:
  - The credentials, such as C(auth_url), C(username), C(password), C(project_name) and their domains.
  - With an C(auth_url) and no O(cloud), these are all the credentials. Otherwise they override the named cloud's.
auth_type: The authentication method, such as V(password), V(token) or V(v3applicationcredential).
region_name: The region.
validate_certs: Whether to verify the cloud's TLS certificates. They are verified unless C(clouds.yaml) says not to.
ca_cert: The path of the CA bundle for verifying the cloud's certificates.
client_cert: The path of a TLS client certificate.
client_key: The path of the client certificate's key.
api_timeout: Seconds to wait for the reply to one request. The default comes from C(clouds.yaml), or else is 60.
interface: Which of the catalog's endpoints to use. The default comes from C(clouds.yaml), or else is V(public).
wait: V(false) skips each item's last wait, so a failure there goes unseen. Earlier steps still finish.
timeout:
  - Seconds that each item may take once work on it starts. After a timeout, a rerun continues the work.
  - The default is 600, or 24 hours for an item that waits for a backup, a restore or a migration.
concurrency: How many items are under way at once, from 1 to 200.
sdk_log_path: A file to append openstacksdk's log to. It gets mode 0600.
sdk_log_level: How much goes into that log. V(DEBUG) has every request and reply, without secrets or user data.
"""


class ModuleDocFragment:
    DOCUMENTATION = r"""
requirements:
  - Python 3.10 or later
  - openstacksdk 4.0.0 or later
attributes:
  check_mode:
    description: Predicts the result, and sends no write.
    support: full
  diff_mode:
    description: Shows what changes.
    support: full
  action_group:
    description: Takes defaults from C(group/stowage.openstack.all) in C(module_defaults), then from openstack.cloud's.
    support: full
    membership: [stowage.openstack.all]
notes:
  - A null value is the same as leaving the option out. Spaces around a value are dropped.
  - Blank text is an error for an option that selects something or names a source. Blank text empties a description.
    For any other option, blank text is the same as leaving the option out.
  - A list may be given as text, with commas or newlines between its entries. It holds at most 10,000.
  - A failure has a one-sentence C(msg), and C(failures) with the C(code), C(ids), C(states) and C(request_id) of each.
  - The result's C(cloud) has the C(name), C(region) and C(project) of the cloud that the task used.
"""
    DOCUMENTATION += documented(CONNECTION | PACE, _OPTIONS)
