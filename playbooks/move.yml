---
- name: Check stowage_hosts
  ansible.builtin.import_playbook: plays/check_hosts.yml

- name: Bring volumes from another server to this host
  hosts: "{{ [stowage_hosts | default('', true)] | flatten | join(',') | trim or 'all' }}"
  gather_facts: false
  vars:
    _common_is_whole_playbook: true
  roles:
    - stowage.openstack.move
