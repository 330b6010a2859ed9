---
- name: Say why nothing moves to this host
  ansible.builtin.debug:
    msg: "{{ 'It is the source.' if _common_host.entries else 'It lists none of stowage_only.' }}"
  when: inventory_hostname == _common_host.settings.move_from | default('') or _common_host.entries | length == 0

- name: Bring the volumes to this host
  ansible.builtin.include_tasks: take_over.yml
  when: inventory_hostname != _common_host.settings.move_from | default('') and _common_host.entries | length > 0
