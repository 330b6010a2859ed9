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
_cleanup_acts: >-
  {{ _cleanup_never_acts is not defined
     and stowage_cleanup_report_only | default('no', true) | string | trim | lower in ['', 'no', 'n', 'false', 'off', '0'] }}
_cleanup_result: "{{ _cleanup_swept if _cleanup_acts | bool else _cleanup_reported }}"
# Here and below, a list and a survey's text give the same words.
_cleanup_named_kinds: "{{ stowage_cleanup_kinds | default('', true) | string | regex_findall('[A-Za-z_]+') }}"

# A report proposes what a cleanup with the same variables would act on, and no more than it may delete in one run.
_cleanup_most: "{{ stowage_cleanup_max_count | default('') | string | trim | regex_replace('^None$', '') or 50 }}"
_cleanup_proposed: >-
  {{ (_cleanup_result.orphans | default([])
      | selectattr('kind', 'in', _cleanup_named_kinds or ['duplicate', 'failed'])
      | rejectattr('kind', 'eq', 'stuck')
      | list)[:_cleanup_most | int] }}

# A cleanup that follows a report is bound to its proposal. Other variables can only narrow that.
_cleanup_is_bound: "{{ stowage_orphan_ids is defined }}"
_cleanup_given_ids: "{{ stowage_orphan_ids | default('', true) | string | lower | regex_findall('[0-9a-z-]+') }}"
_cleanup_given_kinds: "{{ stowage_orphan_kinds | default('', true) | string | regex_findall('[A-Za-z_]+') }}"
# From ansible-core 2.19 on, the text in AWX's artifact arrives as a datetime.
_cleanup_reported_at: "{{ stowage_orphan_summary.as_of | default('') | string }}"
_cleanup_bound_ids: >-
  {{ _cleanup_given_ids | select('in', stowage_cleanup_volumes | default(_cleanup_given_ids) | string | lower) | list }}
_cleanup_bound_kinds: >-
  {{ _cleanup_given_kinds | intersect(_cleanup_named_kinds or _cleanup_given_kinds)
     if stowage_orphan_kinds is defined else stowage_cleanup_kinds | default('') }}

# A job's files vanish with its container, so its output names the volumes too.
_cleanup_listings:
  To delete: "{{ _cleanup_proposed | rejectattr('kind', 'eq', 'stale_attachment') | list }}"
  To free from a deleted server, and keep: "{{ _cleanup_proposed | selectattr('kind', 'eq', 'stale_attachment') | list }}"
  Not proposed, because of their kind or max_count: >-
    {{ (_cleanup_reported.orphans | default([]) + _cleanup_reported.kept | default([]))
       | selectattr('kind', 'defined')
       | rejectattr('id', 'in', _cleanup_proposed | map(attribute='id') | list)
       | list }}
  Deleted: "{{ _cleanup_swept.deleted | default([]) }}"
  Freed from a deleted server: "{{ _cleanup_swept.repaired | default([]) }}"
  Marked: "{{ _cleanup_swept.marked | default([]) }}"
  Kept: "{{ _cleanup_swept.kept | default([]) | rejectattr('reason', 'search', 'than idle_since') | list }}"
  Kept, because they were used after the report: >-
    {{ _cleanup_swept.kept | default([]) | selectattr('reason', 'search', 'than idle_since') | list }}
