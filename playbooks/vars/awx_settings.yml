---
_awx_organization: "{{ stowage_awx_organization | default('Default', true) }}"
_awx_prefix: "{{ stowage_awx_prefix | default('Stowage', true) }}"
_awx_required:
  stowage_awx_scm_url: the git URL of the collection's repository
  stowage_awx_inventory: the name of an inventory
  stowage_awx_cloud_credential: the name of a credential for the cloud
_awx_report_rrule: >-
  {{ stowage_awx_report_rrule | default('DTSTART:20240101T060000Z RRULE:FREQ=WEEKLY;INTERVAL=1;BYDAY=MO', true) }}
_awx_plan_rrule: >-
  {{ stowage_awx_plan_rrule | default('DTSTART:20240101T050000Z RRULE:FREQ=DAILY;INTERVAL=1', true) }}
