---
- name: Check stowage_hosts
  ansible.builtin.import_playbook: plays/check_hosts.yml

- name: Freeze a host's filesystems, snapshot or back up its volumes, and prune
  hosts: "{{ [stowage_hosts | default('', true)] | flatten | join(',') | trim or 'all' }}"
  gather_facts: false
  vars:
    _common_is_whole_playbook: true
    _snapshot_has_a_second_play: true
  roles:
    - stowage.openstack.snapshot

# With stowage_delegate, a host needs three tasks to freeze, snapshot and thaw. Here it doesn't wait for others in between.
- name: Do the same for each host that freezes and whose cloud is reached through a module
  hosts: "{{ [stowage_hosts | default('', true)] | flatten | join(',') | trim or 'all' }}"
  gather_facts: false
  strategy: host_pinned
  vars:
    _common_is_whole_playbook: true
  pre_tasks:
    - name: Leave out the hosts that are done
      ansible.builtin.meta: end_host
      when: _snapshot_frozen.is_deferred is undefined
  roles:
    - stowage.openstack.snapshot
