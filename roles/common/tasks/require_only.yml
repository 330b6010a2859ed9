---
- name: Insist on being told which volumes
  ansible.builtin.fail:
    msg: This role acts only on the volumes that stowage_only names; set it.
  when: _common_host.only | length == 0
