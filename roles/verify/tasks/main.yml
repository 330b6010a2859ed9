---
- name: Restore the backups to scratch volumes
  ansible.builtin.import_tasks: ../../common/tasks/cloud.yml

- name: Run the command on each
  stowage.openstack.role_host:
    step: examine
  delegate_to: "{{ _common_host.source | default(inventory_hostname) }}"
  become: true

- name: Remove the scratch volumes
  ansible.builtin.import_tasks: ../../common/tasks/cloud.yml

- name: Finish each host
  stowage.openstack.role_host:
    step: end
    is_last: true

- name: Print a line for each host
  ansible.builtin.import_tasks: ../../common/tasks/summary.yml
