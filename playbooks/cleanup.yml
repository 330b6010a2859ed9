---
- name: Mark orphaned volumes, and delete those that are due
  hosts: localhost
  gather_facts: false
  roles:
    - role: stowage.openstack.cleanup
      vars:
        _cleanup_home: "{{ '.' | realpath }}"
