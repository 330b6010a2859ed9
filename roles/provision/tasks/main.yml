---
- name: Create, grow and attach the volumes
  ansible.builtin.import_tasks: ../../common/tasks/cloud.yml

- name: Format, mount and grow their filesystems
  ansible.builtin.import_tasks: ../../common/tasks/mount.yml

- name: Print a line for each host
  ansible.builtin.import_tasks: ../../common/tasks/summary.yml
