---
- name: Report orphaned volumes, and propose which to clean up
  hosts: localhost
  gather_facts: false
  roles:
    - role: stowage.openstack.cleanup
      vars:
        # Not stowage_cleanup_report_only, which an extra variable meant for a later job would override.
        _cleanup_job: orphan_report
        _cleanup_home: "{{ '.' | realpath }}"
