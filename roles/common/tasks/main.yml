---
# As a dependency, this runs before Ansible's own check of a role's arguments, so a mistake gets our message.
- name: Read the variables
  stowage.openstack.role_plan:
    step: describe
    given: {job: "{{ _common_job }}"}
  register: _common_host
