---
- name: Read the host's description
  stowage.openstack.role_plan:
    step: describe
    given:
      needs_only: "{{ _common_needs_only | default(false) }}"
      variables:
        name: "{{ inventory_hostname }}"
        server: "{{ stowage_server }}"
        openstack:
          id: "{{ openstack.id | default('') }}"
        volumes: "{{ stowage_volumes }}"
        defaults: "{{ stowage_volume_defaults }}"
        only: "{{ stowage_only }}"
  register: _common_host
