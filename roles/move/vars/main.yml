---
_move_from: "{{ stowage_move_from | default('', true) | trim }}"
_move_source:
  name: "{{ _move_from }}"
  server: "{{ hostvars[_move_from].stowage_server | default('') if _move_from in groups.all else '' }}"
  openstack:
    id: "{{ hostvars[_move_from].openstack.id | default('') if _move_from in groups.all else '' }}"
