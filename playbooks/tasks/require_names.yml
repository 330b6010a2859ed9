---
- name: Insist on being told which volumes
  ansible.builtin.fail:
    msg: Set stowage_names to the volumes' names, as a list or with commas or newlines between them.
  when: stowage_names | default('', true) | string is not search('[^\s,]')
