---
- name: Check that the cloud would move the volumes
  ansible.builtin.import_tasks: ../../common/tasks/cloud.yml

- name: Ask the source what the volumes hold
  stowage.openstack.role_host:
    step: inspect_source
  delegate_to: "{{ _common_host.source | default(inventory_hostname) }}"
  become: true

- name: Check that this host can mount them
  stowage.openstack.role_host:
    step: check_destination
  become: true

- name: Unmount them on the source
  stowage.openstack.role_host:
    step: unmount
  delegate_to: "{{ _common_host.source | default(inventory_hostname) }}"
  become: true

- name: Detach them there, and attach them here
  ansible.builtin.import_tasks: ../../common/tasks/cloud.yml

- name: Mount them here
  ansible.builtin.import_tasks: ../../common/tasks/mount.yml

- name: Print a line for each host
  ansible.builtin.import_tasks: ../../common/tasks/summary.yml
