---
- name: Detach volumes from a server, without unmounting them
  hosts: localhost
  gather_facts: false
  roles:
    - {role: stowage.openstack.common, _common_job: detach}
  tasks:
    - name: Find what the server holds  # noqa: key-order
      stowage.openstack.volume_info:
        server: "{{ _common_host.settings.server }}"
      <<: &in_the_cloud
        args: {cloud: "{{ _common_cloud }}", timeout: "{{ _common_timeout }}"}
        delegate_to: "{{ _common_host.delegate }}"
        vars: {ansible_become: false}
      register: _held
      failed_when: _held is failed and _held.failures[0].code | default('') != 'not_found'

    - name: Find the volumes  # noqa: key-order
      stowage.openstack.volume_info:
        volumes: "{{ _common_host.settings.names }}"
      <<: *in_the_cloud
      register: _found

    - name: Refuse a name that matches nothing
      stowage.openstack.role_plan:
        step: detach
        given: {host: "{{ _common_host }}", held: "{{ _held }}", found: "{{ _found }}"}

    - name: Detach the volumes  # noqa: key-order
      stowage.openstack.server_volume:
        server: "{{ _common_host.settings.server }}"
        attachments: "{{ _common_host.settings.names }}"
        state: absent
      <<: *in_the_cloud
