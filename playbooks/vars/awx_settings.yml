---
_awx_organization: "{{ stowage_awx_organization | default('Default', true) }}"
_awx_prefix: "{{ stowage_awx_prefix | default('Stowage', true) }}"
_awx_required:
  stowage_awx_scm_url: the git URL of the collection's repository
  stowage_awx_inventory: the name of an inventory
  stowage_awx_cloud_credential: the name of a credential for the cloud
_awx_schedules:
  regular report:
    template: report orphans
    rrule: "{{ stowage_awx_report_rrule | default('DTSTART:20240101T060000Z RRULE:FREQ=WEEKLY;INTERVAL=1;BYDAY=MO', true) }}"
  regular check for drift:
    template: plan
    rrule: "{{ stowage_awx_plan_rrule | default('DTSTART:20240101T050000Z RRULE:FREQ=DAILY;INTERVAL=1', true) }}"
    # AWX takes this since the survey asks for it. A failed job is what its notifications report.
    extra_data: {stowage_plan_fail_on_drift: "yes"}

# For the template or workflow in `item`.
_awx_api: awx.awx.controller_api
_awx_this: {name: "{{ _awx_prefix }}: {{ item.key }}", organization: "{{ _awx_organizations[0].id }}"}
_awx_merged_survey:
  name: "{{ _awx_survey.name | default('') }}"
  description: "{{ _awx_survey.description | default('') }}"
  spec: >-
    {{ item.value.survey + _awx_survey.spec | default([])
       | rejectattr('variable', 'in', item.value.survey | map(attribute='variable') | list) | list }}
