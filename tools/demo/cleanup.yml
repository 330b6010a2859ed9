---
# A run marks duplicates and failed creates, and a run a week later deletes those that are still unused.
# To look without marking, add `-e stowage_cleanup_report_only=true`.
- name: Clean up the project's leaked volumes
  hosts: localhost
  gather_facts: false
  roles:
    - role: stowage.openstack.cleanup
      stowage_cleanup_whole_project: true
      stowage_cleanup_price: 0.10  # for a GiB and a month
