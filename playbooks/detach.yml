---
- name: Detach volumes from a server, without unmounting them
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

    - name: Detach the volumes
      stowage.openstack.server_volume:
        cloud: "{{ stowage_cloud }}"
        timeout: "{{ stowage_timeout }}"
        server: "{{ stowage_server }}"
        attachments: "{{ stowage_names }}"
        state: absent
      delegate_to: "{{ _common_delegate }}"
