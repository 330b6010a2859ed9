---
- name: Insist on the settings that have no default
  ansible.builtin.fail:
    msg: Set {{ item.key }} to {{ item.value }}.
  loop: "{{ _awx_required | dict2items }}"
  loop_control:
    label: "{{ item.key }}"
  when: lookup('ansible.builtin.vars', item.key, default='') | default('', true) | trim == ''

- name: Find the organization
  ansible.builtin.set_fact:
    _awx_organizations: "{{ query(_awx_api, 'organizations', query_params={'name': _awx_organization}) }}"

- name: Insist on the organization
  ansible.builtin.fail:
    msg: AWX has no organization {{ _awx_organization }}. Check stowage_awx_organization.
  when: _awx_organizations == []

# AWX installs nothing from requirements.yml without one, so every job would fail.
- name: Insist on a Galaxy credential
  ansible.builtin.fail:
    msg: >-
      The organization {{ _awx_organization }} has no Galaxy credential, so AWX would not install the collection. Add
      "Ansible Galaxy" to it, or set stowage_awx_execution_environment to an image that has the collection.
  when:
    - stowage_awx_execution_environment | default('', true) == ''
    - query(_awx_api, 'organizations/' ~ _awx_organizations[0].id ~ '/galaxy_credentials') == []
