---
- name: Attach volumes to a server
  hosts: localhost
  gather_facts: false
  roles:
    - {role: stowage.openstack.common, _common_job: attach}
  tasks:
    - name: Attach the volumes
      stowage.openstack.server_volume:
        server: "{{ _common_host.settings.server }}"
        attachments: "{{ _common_host.settings.names }}"
      args: {cloud: "{{ _common_cloud }}", timeout: "{{ _common_timeout }}"}
      delegate_to: "{{ _common_host.delegate }}"
      vars: {ansible_become: false}
