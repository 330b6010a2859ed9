---
- name: Check that the cloud would detach the volumes  # noqa: key-order
  stowage.openstack.server_volume:
    attachments: "{{ _common_detach.attachments }}"
    state: absent
    stop_server: "{{ _common_detach.may_stop }}"
  <<: &in_the_cloud
    args: {cloud: "{{ _common_cloud }}", timeout: "{{ _common_timeout }}"}
    delegate_to: "{{ _common_host.delegate }}"
    vars: {ansible_become: false}
  check_mode: true
  diff: false
  changed_when: false
  when: _common_detach.unmount | length > 0 and not _common_host.is_check

# A raw volume needs no login. If one can be had, it still shows whether the disk is in use.
- name: Unmount the volumes
  stowage.openstack.volume_mount:
    volumes: "{{ _common_detach.unmount }}"
    state: released
  delegate_to: "{{ _common_detach.login }}"
  become: true
  when: _common_detach.unmount | length > 0
  register: _common_unmounted
  ignore_unreachable: true
  ignore_errors: "{{ not _common_detach.needs_login }}"

- name: Keep a raw disk that is in use
  ansible.builtin.fail:
    msg: "{{ _common_unmounted.msg }}"
  when: _common_unmounted.failures[0].code | default('needs_root') != 'needs_root'

- name: Keep a disk that may still be mounted
  ansible.builtin.fail:
    msg: >-
      Can't reach {{ _common_detach.login }} to unmount its volumes, so they stay attached; restore access, or stop that
      server first, as the role move does with stowage_move_stop_source.
  when:
    - _common_unmounted is unreachable
    - _common_detach.needs_login
    - not _common_detach.may_stop

- name: Detach the volumes  # noqa: key-order
  stowage.openstack.server_volume:
    attachments: "{{ _common_detach.attachments }}"
    state: absent
    stop_server: "{{ _common_detach.may_stop and _common_unmounted is unreachable }}"
  <<: *in_the_cloud
  when: _common_detach.attachments | length > 0
