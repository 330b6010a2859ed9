---
- name: Find the server  # noqa: key-order
  stowage.openstack.volume_info:
    server: "{{ _common_host.server }}"
    volumes: []
  <<: &in_the_cloud
    args: {cloud: "{{ _common_cloud }}", timeout: "{{ _common_timeout }}"}
    delegate_to: "{{ _common_host.delegate }}"
    vars: {ansible_become: false}
  register: _common_server
  failed_when:
    - _common_server is failed
    - not (_common_server_may_be_gone | default(false) and _common_server.failures[0].code | default('') == 'not_found')

- name: Find the volumes  # noqa: key-order
  stowage.openstack.volume_info:
    volumes: "{{ _common_host.references }}"
  <<: *in_the_cloud
  register: _common_volumes
