---
- name: Deal with the orphans, once for all hosts
  run_once: true  # noqa: run-once[task]
  delegate_to: "{{ _common_delegate }}"
  become: false
  vars:
    ansible_become: false  # in inventory it would beat the keyword
  module_defaults:
    stowage.openstack.volume_orphan_info: "{{ _cleanup_selection }}"
    stowage.openstack.volume_cleanup: "{{ _cleanup_selection }}"
  block:
    - name: Report the orphans
      stowage.openstack.volume_orphan_info:
      register: _cleanup_reported
      when: not _cleanup_acts | bool

    - name: Mark the orphans, and delete those that are due
      stowage.openstack.volume_cleanup:
        grace: "{{ stowage_cleanup_grace | default(omit) }}"
        max_count: "{{ stowage_cleanup_max_count | default(omit) }}"
        max_size: "{{ stowage_cleanup_max_size | default(omit) }}"
        backup_first: "{{ stowage_cleanup_backup_first | default(omit) }}"
      register: _cleanup_swept
      when: _cleanup_acts | bool

  always:
    - name: Hand the short form to later jobs
      ansible.builtin.set_stats:
        aggregate: false
        data:
          stowage_orphan_summary: "{{ _cleanup_result.summary }}"
          stowage_orphan_ids: "{{ _cleanup_result.orphans | default([]) | map(attribute='id') | list }}"
          stowage_orphan_kinds: "{{ _cleanup_result.summary.by_kind | list }}"
      when: _cleanup_result.summary is defined

    - name: Show the totals
      ansible.builtin.debug:
        msg: "{{ _cleanup_result.summary | combine({'report_files': _cleanup_result.report_files | default([])}) }}"
      when: _cleanup_result.summary is defined
