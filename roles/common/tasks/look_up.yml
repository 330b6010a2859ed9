---
- name: Ask the cloud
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
      register: _common_server
      failed_when:
        - _common_server is failed
        - not (_common_server_may_be_gone | default(false) and _common_server.failures[0].code | default('') == 'not_found')

    - name: Find the volumes
      stowage.openstack.volume_info:
        cloud: "{{ stowage_cloud or omit }}"
        timeout: "{{ stowage_timeout or omit }}"
        volumes: "{{ _common_names | default(_common_host.entries | map(attribute='name') | list) }}"
      register: _common_volumes
