---
- name: Choose the copies, and check that the cloud would restore them
  ansible.builtin.import_tasks: ../../common/tasks/cloud.yml

- name: Check that the host can let go of the old volumes
  stowage.openstack.role_host:
    step: rehearse
  become: true

- name: Fill the new volumes
  ansible.builtin.import_tasks: ../../common/tasks/cloud.yml

- name: Unmount the old volumes
  stowage.openstack.role_host:
    step: make_way
  become: true

- name: Put the new volumes in their place
  ansible.builtin.import_tasks: ../../common/tasks/cloud.yml

- name: Mount them
  ansible.builtin.import_tasks: ../../common/tasks/mount.yml

- name: Print a line for each host
  ansible.builtin.import_tasks: ../../common/tasks/summary.yml
