---
- name: Check stowage_hosts
  ansible.builtin.import_playbook: plays/check_hosts.yml

- name: Describe the volumes that each host's server holds
  hosts: "{{ [stowage_hosts | default('', true)] | flatten | join(',') | trim or 'all' }}"
  gather_facts: false
  vars:
    _common_is_whole_playbook: true
  roles:
    - {role: stowage.openstack.common, _common_job: adopt}
  tasks:
    - name: List the volumes
      ansible.builtin.import_role: {name: stowage.openstack.common, tasks_from: cloud}

    - name: Find the mounts, and write each host's file
      stowage.openstack.role_host:
        step: adopt
        is_last: true
      become: true

    - name: Print a line for each host
      ansible.builtin.import_role: {name: stowage.openstack.common, tasks_from: summary}
