---
# What a person has added to the template stays: credentials, variables and survey questions.
- name: Find the template
  ansible.builtin.set_fact:
    _awx_found: "{{ query(_awx_api, 'job_templates', query_params=_awx_this) | first | default({}) }}"

- name: Read its credentials and its survey
  ansible.builtin.set_fact:
    _awx_credentials: "{{ query(_awx_api, 'job_templates/' ~ _awx_found.id ~ '/credentials') if _awx_found else [] }}"
    _awx_survey: "{{ lookup(_awx_api, 'job_templates/' ~ _awx_found.id ~ '/survey_spec') if _awx_found else {} }}"

- name: Note a template that check mode doesn't make
  ansible.builtin.set_fact:
    _awx_unmade: "{{ _awx_unmade | default([]) + [item.key] }}"
  when: ansible_check_mode and _awx_found == {}

- name: Add or update the template
  awx.awx.job_template:
    name: "{{ _awx_this.name }}"
    description: "{{ item.value.description }}"
    organization: "{{ _awx_organization }}"
    project: "{{ _awx_prefix }}"
    playbook: playbooks/{{ item.value.playbook }}.yml
    inventory: "{{ stowage_awx_inventory }}"
    credentials: "{{ [stowage_awx_cloud_credential] + _machine + _other_credentials }}"
    extra_vars: "{{ omit if _extra_vars | combine(_ours) == _extra_vars else _extra_vars | combine(_ours) }}"
    survey_enabled: "{{ true if 'survey' in item.value else omit }}"
    survey_spec: "{{ _awx_merged_survey if 'survey' in item.value else omit }}"
    job_slice_count: "{{ stowage_awx_slices | default(1, true) if item.value.is_sliced | default(false) else 1 }}"
    ask_job_slice_count_on_launch: "{{ item.value.is_sliced | default(false) }}"
    job_type: "{{ item.value.job_type | default('run') }}"
    ask_job_type_on_launch: "{{ 'job_type' not in item.value }}"
    allow_simultaneous: "{{ item.value.is_simultaneous | default(false) }}"
    diff_mode: true
  vars:
    _machine: "{{ [stowage_awx_machine_credential | default('')] | select | list if 'logs_in' in item.value else [] }}"
    # A template takes only one credential for the cloud, and one for the hosts.
    _replaced: "{{ ['OpenStack', 'OpenStack application credential'] + (['Machine'] if _machine else []) }}"
    _other_credentials: >-
      {{ _awx_credentials | rejectattr('summary_fields.credential_type.name', 'in', _replaced)
         | rejectattr('name', 'eq', stowage_awx_cloud_credential) | map(attribute='id') | map('string') | list }}
    _ours: "{{ item.value.extra_vars | default({}) }}"
    _extra_vars: "{{ _awx_found.extra_vars | default('{}', true) | string | from_yaml | default({}, true) }}"
  when: _awx_found != {} or not ansible_check_mode
