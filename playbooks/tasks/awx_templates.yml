---
- name: Insist on the settings that have no default
  ansible.builtin.fail:
    msg: Set {{ item.key }} to {{ item.value }}.
  loop: "{{ _awx_required | dict2items }}"
  loop_control:
    label: "{{ item.key }}"
  when: lookup('ansible.builtin.vars', item.key, default='') | default('', true) | trim == ''

- name: Add the project
  awx.awx.project:
    name: "{{ _awx_prefix }}"
    description: The collection stowage.openstack and its playbooks
    organization: "{{ _awx_organization }}"
    scm_type: git
    scm_url: "{{ stowage_awx_scm_url }}"
    scm_branch: "{{ stowage_awx_scm_branch | default(omit, true) }}"
    credential: "{{ stowage_awx_scm_credential | default(omit, true) }}"
    default_environment: "{{ stowage_awx_execution_environment | default(omit, true) }}"
    wait: true  # AWX refuses a template until it has seen its playbook

- name: Add the job templates
  awx.awx.job_template:
    name: "{{ _awx_prefix }}: {{ item.key }}"
    description: "{{ item.value.description }}"
    organization: "{{ _awx_organization }}"
    project: "{{ _awx_prefix }}"
    playbook: playbooks/{{ item.value.playbook }}.yml
    inventory: "{{ stowage_awx_inventory }}"
    credentials: >-
      {{ [stowage_awx_cloud_credential]
         + ([stowage_awx_machine_credential | default('')] | select | list if item.value.logs_in | default(false) else []) }}
    extra_vars: "{{ item.value.extra_vars | default({}) }}"
    survey_enabled: "{{ 'survey' in item.value }}"
    survey_spec: "{{ {'name': '', 'description': '', 'spec': item.value.survey} if 'survey' in item.value else omit }}"
    job_slice_count: "{{ stowage_awx_slices | default(1, true) if item.value.is_sliced | default(false) else 1 }}"
    ask_job_slice_count_on_launch: "{{ item.value.is_sliced | default(false) }}"
    job_type: "{{ item.value.job_type | default('run') }}"
    ask_job_type_on_launch: "{{ 'job_type' not in item.value }}"
    allow_simultaneous: "{{ item.value.is_simultaneous | default(false) }}"
    diff_mode: true
  loop: "{{ _awx_templates | dict2items }}"
  loop_control:
    label: "{{ item.key }}"

- name: Add the workflows with an approval
  awx.awx.workflow_job_template:
    name: "{{ _awx_prefix }}: {{ item.key }}"
    description: "{{ item.value.description }}"
    organization: "{{ _awx_organization }}"
    survey_enabled: true
    survey_spec: {name: "", description: "", spec: "{{ item.value.survey }}"}
    workflow_nodes:
      - identifier: "{{ item.value.first.identifier }}"
        unified_job_template:
          type: job_template
          name: "{{ _awx_prefix }}: {{ item.value.first.template }}"
          organization: {name: "{{ _awx_organization }}"}
        related:
          success_nodes: [{identifier: approval}]
      - identifier: approval
        unified_job_template:
          type: workflow_approval
          name: "{{ _awx_prefix }}: {{ item.value.question }}"
          description: "{{ item.value.hint }}"
          timeout: 259200  # three days
        related:
          success_nodes: [{identifier: "{{ item.value.second.identifier }}"}]
      - identifier: "{{ item.value.second.identifier }}"
        unified_job_template:
          type: job_template
          name: "{{ _awx_prefix }}: {{ item.value.second.template }}"
          organization: {name: "{{ _awx_organization }}"}
  loop: "{{ _awx_workflows | dict2items }}"
  loop_control:
    label: "{{ item.key }}"

- name: Schedule the report
  awx.awx.schedule:
    name: "{{ _awx_prefix }}: regular report"
    organization: "{{ _awx_organization }}"
    unified_job_template: "{{ _awx_prefix }}: report orphans"
    rrule: "{{ _awx_report_rrule }}"

- name: Schedule the check for drift
  awx.awx.schedule:
    name: "{{ _awx_prefix }}: regular check for drift"
    organization: "{{ _awx_organization }}"
    unified_job_template: "{{ _awx_prefix }}: plan"
    rrule: "{{ _awx_plan_rrule }}"
    # AWX takes this since the survey asks for it. A failed job is what its notifications report.
    extra_data: {stowage_plan_fail_on_drift: "yes"}
