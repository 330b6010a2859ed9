---
- name: Read the variables
  stowage.openstack.role_plan:
    step: describe
    given: {job: "{{ _common_job }}"}
  register: _common_host
