---
_common_delegate: "{{ stowage_delegate | default('', true) | trim or 'localhost' }}"
_common_variables:
  name: "{{ inventory_hostname }}"
  server: "{{ stowage_server }}"
  openstack:
    id: "{{ openstack.id | default('') }}"
  volumes: "{{ stowage_volumes }}"
  defaults: "{{ stowage_volume_defaults }}"
  only: "{{ stowage_only }}"
