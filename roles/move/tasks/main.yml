---
- name: Read the host's description
  ansible.builtin.import_tasks: ../../common/tasks/describe.yml
  vars:
    _common_needs_only: true

- name: Say why nothing moves to this host
  ansible.builtin.debug:
    msg: "{{ 'It is the source.' if inventory_hostname == _move_from else 'It lists none of stowage_only.' }}"
  when: inventory_hostname == _move_from or _common_host.entries | length == 0

- name: Bring the volumes to this host
  ansible.builtin.include_tasks: take_over.yml
  when: inventory_hostname != _move_from and _common_host.entries | length > 0
