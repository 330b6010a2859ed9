---
- name: Check stowage_hosts
  ansible.builtin.import_playbook: plays/check_hosts.yml

- name: Put a host's volumes back as they were, from snapshots or backups
  hosts: "{{ [stowage_hosts | default('', true)] | flatten | join(',') | trim or 'all' }}"
  gather_facts: false
  vars:
    _common_is_whole_playbook: true
  roles:
    - stowage.openstack.restore
