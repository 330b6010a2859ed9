---
- name: Read the host's description
  ansible.builtin.set_fact:
    _common_host: "{{ _common_variables | stowage.openstack.role_plan('describe') }}"
