---
- name: Give the database servers their volumes
  hosts: database
  gather_facts: false
  roles:
    - stowage.openstack.provision
