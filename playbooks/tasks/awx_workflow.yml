---
- name: Find the workflow
  ansible.builtin.set_fact:
    _awx_found: "{{ query(_awx_api, 'workflow_job_templates', query_params=_awx_this) | first | default({}) }}"

- name: Read its steps and its survey
  ansible.builtin.set_fact:
    _awx_steps: "{{ query(_awx_api, _path ~ '/workflow_nodes', return_all=true) if _awx_found else [] }}"
    _awx_survey: "{{ lookup(_awx_api, _path ~ '/survey_spec') if _awx_found else {} }}"
  vars:
    _path: workflow_job_templates/{{ _awx_found.id | default('') }}

- name: Add or update the workflow
  vars:
    _first: "{{ item.value['first'] }}"
    _second: "{{ item.value.second }}"
    # The last link is made last. With it, the steps are left alone, and so is what a person has added to them.
    _is_whole: >-
      {{ _awx_steps | selectattr('identifier', 'eq', 'approval') | map(attribute='success_nodes') | flatten
         | intersect(_awx_steps | selectattr('identifier', 'eq', _second.identifier) | map(attribute='id'))
         | length > 0 }}
    _nodes:
      - identifier: "{{ _first.identifier }}"
        unified_job_template:
          type: job_template
          name: "{{ _awx_prefix }}: {{ _first.template }}"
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
          success_nodes: [{identifier: "{{ _second.identifier }}"}]
      - identifier: "{{ _second.identifier }}"
        unified_job_template:
          type: job_template
          name: "{{ _awx_prefix }}: {{ _second.template }}"
          organization: {name: "{{ _awx_organization }}"}
  block:
    - name: Note a workflow that check mode doesn't make
      ansible.builtin.set_fact:
        _awx_unmade: "{{ _awx_unmade | default([]) + [item.key] }}"
      when: ansible_check_mode and not _is_whole

    - name: Write the workflow
      awx.awx.workflow_job_template:
        name: "{{ _awx_this.name }}"
        description: "{{ item.value.description }}"
        organization: "{{ _awx_organization }}"
        survey_enabled: true
        survey_spec: "{{ _awx_merged_survey }}"
        workflow_nodes: "{{ omit if _is_whole else _nodes }}"
      when: _is_whole or not ansible_check_mode
