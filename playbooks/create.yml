---
- name: Create or grow volumes
  hosts: localhost
  gather_facts: false
  roles:
    - {role: stowage.openstack.common, _common_job: create}
  tasks:
    - name: Create or grow the volumes
      stowage.openstack.volume:
        volumes: "{{ _common_host.settings.names }}"
        size: "{{ _common_host.settings.size | default(omit) }}"
        volume_type: "{{ _common_host.settings.volume_type | default(omit) }}"
        description: "{{ _common_host.settings.description | default(omit) }}"
      args: {cloud: "{{ _common_cloud }}", timeout: "{{ _common_timeout }}"}
      delegate_to: "{{ _common_host.delegate }}"
      vars: {ansible_become: false}
      register: _created

    - name: Hand the ids to later jobs
      ansible.builtin.set_stats:
        aggregate: false
        data:
          stowage_volume_ids: "{{ _created.volumes | map(attribute='id', default=none) | select | list }}"
