---
- name: Work in the cloud, for all hosts together  # noqa: run-once[task]
  stowage.openstack.role_cloud:
  run_once: "{{ _common_is_together }}"
  loop: "{{ query('stowage.openstack.role_board', 'delegates') }}"
  loop_control:
    loop_var: _common_delegate
  delegate_to: "{{ _common_delegate | default('localhost') }}"
  # In the inventory, this variable would beat the keyword.
  vars: {ansible_become: false}
  register: _common_cloud_work
