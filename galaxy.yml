---
namespace: stowage
name: openstack
version: 0.1.0
readme: README.md
authors:
  - The stowage.openstack maintainers
description: Create, mount, grow, back up, restore and clean up OpenStack volumes from your inventory
license:
  - GPL-3.0-or-later
# Galaxy requires one. This address is a placeholder: replace it before publishing.
repository: https://example.org/stowage.openstack
tags: [cloud, openstack, cinder, storage, infrastructure]
build_ignore:
  # For developing it
  - ".*"
  - Makefile
  - changelogs/config.yaml
  - changelogs/fragments
  - collections
  - make
  - pyproject.toml
  - tests
  - tools
  # For using the repository itself, as an AWX project or to build an image
  - execution-environment.yml
  - requirements.yml
  # What a run may leave in a checkout, logins above all
  - "*.tar.gz"
  - "*/.*"
  - "*clouds.y*ml"
  - "*openrc*"
  - "*secure.y*ml"
  - context
  - reports
