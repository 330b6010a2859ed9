---
galaxy_info:
  author: The stowage.openstack maintainers
  description: Put a host's volumes back as they were, from snapshots or backups
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
dependencies:
  - {role: stowage.openstack.common, _common_job: restore}
