---
- name: Check that the cloud would detach and delete the volumes
  ansible.builtin.import_tasks: ../../common/tasks/cloud.yml

- name: Unmount the volumes
  stowage.openstack.role_host:
    step: unmount
  become: true

- name: Detach and delete them
  ansible.builtin.import_tasks: ../../common/tasks/cloud.yml

- name: Finish each host
  stowage.openstack.role_host:
    step: end
    is_last: true

- name: Print a line for each host
  ansible.builtin.import_tasks: ../../common/tasks/summary.yml
