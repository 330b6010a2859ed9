---
galaxy_info:
  author: The stowage.openstack maintainers
  description: Prove that each volume's newest backup restores
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
dependencies:
  - {role: stowage.openstack.common, _common_job: verify}
