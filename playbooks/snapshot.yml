---
- name: Check stowage_hosts
  ansible.builtin.import_playbook: plays/check_hosts.yml

- name: Freeze a host's filesystems, snapshot or back up its volumes, and prune
  hosts: "{{ [stowage_hosts | default('', true)] | flatten | join(',') | trim or 'all' }}"
  gather_facts: false
  # Each host goes on to its thaw without waiting for the others.
  strategy: host_pinned
  roles:
    - stowage.openstack.snapshot
