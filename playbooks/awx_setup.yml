---
# Needs the collection awx.awx, and its login in CONTROLLER_HOST and CONTROLLER_OAUTH_TOKEN. See docs/awx.md.
- name: Set up AWX for stowage.openstack
  hosts: localhost
  gather_facts: false
  become: false
  vars_files:
    - vars/awx_settings.yml
    - vars/awx_templates.yml
  roles:
    - {role: stowage.openstack.common, _common_job: awx_setup, tags: always}
  # The tasks are included, not imported, so that this file loads where awx.awx isn't installed, as on Galaxy.
  tasks:
    - name: Check what the templates need
      ansible.builtin.include_tasks:
        file: tasks/awx_checks.yml
        apply:
          tags: templates
      tags: templates

    - name: Add the credential type
      ansible.builtin.include_tasks:
        file: tasks/awx_credential_type.yml
        apply:
          tags: credential_type
      tags: credential_type

    - name: Add the project, the templates and the schedules
      ansible.builtin.include_tasks:
        file: tasks/awx_templates.yml
        apply:
          tags: templates
      tags: templates
