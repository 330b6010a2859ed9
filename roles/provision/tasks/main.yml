---
- name: Change the cloud
  when: _common_host.entries | length > 0
  block:
    - name: Find the server  # noqa: key-order
      stowage.openstack.volume_info:
        server: "{{ _common_host.server }}"
        volumes: []
      <<: &in_the_cloud
        args: {cloud: "{{ _common_cloud }}", timeout: "{{ _common_timeout }}"}
        delegate_to: "{{ _common_host.delegate }}"
        vars: {ansible_become: false}
      register: _provision_server

    - name: Create and grow the volumes  # noqa: key-order
      stowage.openstack.volume:
        volumes: "{{ _common_host.entries | map(attribute='volume') | list }}"
      <<: *in_the_cloud
      register: _provision_volumes

    - name: Plan the attachments and the mounts
      stowage.openstack.role_plan:
        step: provision
        given: {host: "{{ _common_host }}", found: "{{ _provision_volumes }}"}
      register: _provision_plan

    - name: Attach the volumes  # noqa: key-order
      stowage.openstack.server_volume:
        server: "{{ _provision_server.server.id | default(_common_host.server) }}"
        attachments: "{{ _provision_plan.attachments }}"
      <<: *in_the_cloud

- name: Work in the guest
  ansible.builtin.include_tasks: guest.yml
  when:
    - _provision_server.server is defined  # in check mode it may be yet to be made
    - _provision_plan.raw | length + _provision_plan.mounts | length > 0

- name: Set stowage_devices
  ansible.builtin.set_fact:  # noqa: var-naming[no-role-prefix]
    stowage_devices: >-
      {{ _provision_plan.devices | default({}) | combine(
           dict(_provision_plan.raw | default({}) | zip(_provision_raw.devices | default([]))),
           dict(_provision_plan.mounts | default({}) | zip(_provision_mounted.devices | default([]))),
           recursive=true) }}
