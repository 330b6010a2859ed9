---
- name: Unmount and detach volumes
  hosts: "{{ stowage_hosts | default('', true) | trim or 'all' }}"
  gather_facts: false
  roles:
    - stowage.openstack.release
