---
- name: Create or grow volumes
  hosts: localhost
  gather_facts: false
  become: false
  vars:
    ansible_become: false  # in inventory it would beat the keyword
  roles:
    - stowage.openstack.common
  tasks:
    - name: Insist on being told which volumes
      ansible.builtin.import_tasks: tasks/require_names.yml

    - name: Create or grow the volumes
      stowage.openstack.volume:
        cloud: "{{ stowage_cloud }}"
        timeout: "{{ stowage_timeout }}"
        volumes: "{{ stowage_names }}"
        size: "{{ stowage_size | default(omit) }}"
        volume_type: "{{ stowage_volume_type | default(omit) }}"
        description: "{{ stowage_description | default(omit) }}"
      delegate_to: "{{ _common_delegate }}"
      register: _created

    - name: Hand the ids to later jobs
      ansible.builtin.set_stats:
        aggregate: false
        data:
          stowage_volume_ids: "{{ _created.volumes | map(attribute='id', default=none) | select | list }}"
