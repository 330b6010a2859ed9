---
namespace: stowage
name: openstack
version: 0.1.0
readme: README.md
authors:
  - The stowage.openstack maintainers
description: OpenStack block storage that tells the truth, makes one volume per name and cleans up without losing data
license:
  - GPL-3.0-or-later
tags: [cloud, openstack, cinder, storage, infrastructure]
build_ignore:
  - ".*"
  - Makefile
  - make
  - pyproject.toml
  - tests
  - collections
  - "*.tar.gz"
