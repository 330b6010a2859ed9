---
- name: Read the variables
  stowage.openstack.role_plan:
    step: describe
  register: _common_host
