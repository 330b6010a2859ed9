---
# When AWX syncs this repository as a project, it installs what is listed here. That gives the playbooks the roles
# and modules of their own commit.
collections:
  - source: ./
    type: dir
