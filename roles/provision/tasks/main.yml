---
- name: Read the host's description
  ansible.builtin.import_tasks: ../../common/tasks/describe.yml

- name: Change the cloud
  when: _common_host.entries | length > 0
  delegate_to: "{{ _common_delegate }}"
  become: false
  vars:
    ansible_become: false  # in inventory it would beat the keyword
  block:
    - name: Find the server
      stowage.openstack.volume_info:
        cloud: "{{ stowage_cloud or omit }}"
        timeout: "{{ stowage_timeout or omit }}"
        server: "{{ _common_host.server }}"
        volumes: []
      register: _provision_server

    - name: Create and grow the volumes
      stowage.openstack.volume:
        cloud: "{{ stowage_cloud or omit }}"
        timeout: "{{ stowage_timeout or omit }}"
        volumes: "{{ _common_host.entries | map(attribute='volume') | list }}"
      register: _provision_volumes

    - name: Plan the attachments and the mounts
      stowage.openstack.role_plan:
        step: provision
        given:
          host: "{{ _common_host }}"
          volumes: "{{ _provision_volumes.volumes }}"
      register: _provision_plan

    - name: Attach the volumes
      stowage.openstack.server_volume:
        cloud: "{{ stowage_cloud or omit }}"
        timeout: "{{ stowage_timeout or omit }}"
        server: "{{ _provision_server.server.id | default(_common_host.server) }}"
        attachments: "{{ _provision_plan.attachments }}"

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
