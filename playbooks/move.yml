---
- name: Bring volumes from another server to this host
  hosts: "{{ stowage_hosts | default('', true) | trim or 'all' }}"
  gather_facts: false
  roles:
    - stowage.openstack.move
