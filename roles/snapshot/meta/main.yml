---
galaxy_info:
  author: The stowage.openstack maintainers
  description: Freeze a host's filesystems, snapshot or back up its volumes, and prune
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
dependencies:
  - {role: stowage.openstack.common, _common_job: snapshot}
