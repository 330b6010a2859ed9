---
- name: Create, attach, format, mount and grow a host's volumes
  hosts: "{{ stowage_hosts | default('', true) | trim or 'all' }}"
  gather_facts: false
  roles:
    - stowage.openstack.provision
