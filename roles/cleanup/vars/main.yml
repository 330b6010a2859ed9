---
# A scope that is set, even to a blank, is passed on, where a blank one selects nothing.
_cleanup_selection:
  cloud: "{{ stowage_cloud }}"
  timeout: "{{ stowage_timeout }}"
  name_pattern: "{{ stowage_cleanup_name_pattern | default(omit) }}"
  metadata: "{{ stowage_cleanup_metadata | default(omit) }}"
  volumes: "{{ stowage_cleanup_volumes | default(omit) }}"
  whole_project: "{{ stowage_cleanup_whole_project | default(omit) }}"
  all_projects: "{{ stowage_cleanup_all_projects | default(omit) }}"
  kinds: "{{ stowage_cleanup_kinds | default(omit) }}"
  min_age: "{{ stowage_cleanup_min_age | default(omit) }}"
  include_managed_by: "{{ stowage_cleanup_include_managed_by | default(omit) }}"
  cascade: "{{ stowage_cleanup_cascade | default(omit) }}"
  price: "{{ stowage_cleanup_price | default(omit) }}"
  report_dir: "{{ stowage_cleanup_report_dir }}"
# Anything but a plain no only reports, so that a mistyped yes deletes nothing.
_cleanup_acts: "{{ stowage_cleanup_report_only | default('no', true) | string | trim | lower in ['', 'no', 'n', 'false', 'off', '0'] }}"
_cleanup_result: "{{ _cleanup_swept if _cleanup_acts | bool else _cleanup_reported }}"
