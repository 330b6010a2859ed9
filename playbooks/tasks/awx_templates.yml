---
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
  ansible.builtin.include_tasks:
    file: awx_template.yml
    apply: {tags: templates}
  loop: "{{ _awx_templates | dict2items }}"
  loop_control:
    label: "{{ item.key }}"

- name: Add the workflows with an approval
  ansible.builtin.include_tasks:
    file: awx_workflow.yml
    apply: {tags: templates}
  loop: "{{ _awx_workflows | dict2items }}"
  loop_control:
    label: "{{ item.key }}"

- name: Add the schedules
  awx.awx.schedule:
    name: "{{ _awx_prefix }}: {{ item.key }}"
    organization: "{{ _awx_organization }}"
    unified_job_template: "{{ _awx_prefix }}: {{ item.value.template }}"
    rrule: "{{ item.value.rrule }}"
    extra_data: "{{ item.value.extra_data | default(omit) }}"
  loop: "{{ _awx_schedules | dict2items }}"
  loop_control:
    label: "{{ item.key }}"
  when: item.value.template not in _awx_unmade | default([])

# The modules of awx.awx can't preview what refers to something that doesn't exist yet.
- name: Tell what a real run would add
  ansible.builtin.debug:
    msg: "{{ _awx_unmade }}"
  changed_when: true
  when: _awx_unmade is defined
