---
- name: Ask the other hosts of shared volumes  # noqa: run-once[task]
  stowage.openstack.role_host:
    step: ask_sharer
  run_once: "{{ _common_is_together }}"
  loop: "{{ query('stowage.openstack.role_board', 'sharers') }}"
  loop_control:
    loop_var: _common_sharer
  delegate_to: "{{ _common_sharer | default('localhost') }}"
  become: true

# When no host has anything left to do or to report, this saves a fork on each.
- name: Finish each host  # noqa: run-once[task]
  stowage.openstack.role_host:
    step: mount
    is_last: true
  run_once: "{{ _common_is_together and _common_cloud_work.results[-1].is_quiet | default(false) }}"
  become: true

# set_fact would cost one more fork on each host.
- name: Set stowage_devices  # noqa: run-once[task]
  ansible.builtin.include_vars: "{{ role_path }}/../common/vars/devices.yml"
  run_once: "{{ _common_is_together }}"
