---
- name: Check the schedules before anything is frozen
  ansible.builtin.import_tasks: ../../common/tasks/cloud.yml

- name: Freeze, take the snapshots and thaw
  stowage.openstack.role_host:
    step: freeze
    may_defer: "{{ _snapshot_has_a_second_play | default(false) }}"
  become: true
  register: _snapshot_frozen

# These two are for a host whose steps in the cloud run as a module, which the task above has only frozen.
- name: Take the snapshots of the hosts that are still frozen
  ansible.builtin.import_tasks: ../../common/tasks/cloud.yml

- name: Thaw the hosts that are still frozen
  stowage.openstack.role_host:
    step: thaw
  become: true

- name: Take the other snapshots, back up and prune
  ansible.builtin.import_tasks: ../../common/tasks/cloud.yml

- name: Finish each host
  stowage.openstack.role_host:
    step: end
    is_last: true

- name: Set stowage_copies  # noqa: run-once[task]
  ansible.builtin.include_vars: "{{ role_path }}/../common/vars/copies.yml"
  run_once: "{{ _common_is_together }}"

- name: Print a line for each host
  ansible.builtin.import_tasks: ../../common/tasks/summary.yml
