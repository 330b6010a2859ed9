---
galaxy_info:
  author: The stowage.openstack maintainers
  description: What the collection's other roles share
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
allow_duplicates: true
dependencies: []
