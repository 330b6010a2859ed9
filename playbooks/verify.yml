---
- name: Check stowage_hosts
  ansible.builtin.import_playbook: plays/check_hosts.yml

- name: Prove that each volume's newest backup restores
  hosts: "{{ [stowage_hosts | default('', true)] | flatten | join(',') | trim or 'all' }}"
  gather_facts: false
  # Only as many hosts as there are forks have scratch volumes at a time.
  strategy: host_pinned
  vars:
    _common_is_whole_playbook: true
  roles:
    - stowage.openstack.verify
