---
- name: Find the raw disks
  stowage.openstack.volume_device_info:
    volumes: "{{ _provision_plan.raw.values() | list }}"
    timeout: "{{ _common_timeout }}"
  become: true
  when: _provision_plan.raw | length > 0
  register: _provision_raw

- name: Format, mount and grow the filesystems
  stowage.openstack.volume_mount:
    volumes: "{{ _provision_plan.mounts.values() | list }}"
    timeout: "{{ _common_timeout }}"
  become: true
  when: _provision_plan.mounts | length > 0
  register: _provision_mounted
