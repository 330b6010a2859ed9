---
# A play that matches no host ends green, so this one goes first. It runs on localhost, unless --limit leaves that out.
- name: Check stowage_hosts
  hosts: localhost,all
  gather_facts: false
  roles:
    - {role: stowage.openstack.common, _common_job: hosts, run_once: true, tags: always}
