---
- name: Look up the server and the volumes
  ansible.builtin.import_tasks: ../../common/tasks/look_up.yml

- name: Find the source's server  # noqa: key-order
  stowage.openstack.volume_info:
    server: "{{ _common_host.source_server }}"
    volumes: []
  <<: &in_the_cloud
    args: {cloud: "{{ _common_cloud }}", timeout: "{{ _common_timeout }}"}
    delegate_to: "{{ _common_host.delegate }}"
    vars: {ansible_become: false}
  when: _common_host.source_server is defined
  register: _move_source
  failed_when: _move_source is failed and _move_source.failures[0].code | default('') != 'not_found'

- name: Find any other servers that hold the volumes  # noqa: key-order
  stowage.openstack.volume_info:
    server: "{{ _move_holder }}"
    volumes: []
  <<: *in_the_cloud
  loop: >-
    {{ _common_volumes.volumes | map(attribute='holders') | flatten
       | difference([_common_server.server.id | default(''), _move_source.server.id | default('')]) }}
  loop_control:
    loop_var: _move_holder
  register: _move_holders
  failed_when: _move_holders is failed and _move_holders.failures[0].code | default('') != 'not_found'

- name: Plan the move
  stowage.openstack.role_plan:
    step: move
    given:
      host: "{{ _common_host }}"
      server: "{{ _common_server.server | default('') }}"
      found: "{{ _common_volumes }}"
      source: "{{ _move_source.server | default('') }}"
      others: "{{ _move_holders.results | selectattr('server', 'defined') | map(attribute='server') | list }}"
  register: _move_plan

- name: Check the entries against the volumes  # noqa: key-order
  stowage.openstack.volume:
    volumes: "{{ _common_host.entries | map(attribute='volume') | list }}"
  <<: *in_the_cloud
  check_mode: true
  diff: false
  changed_when: false

- name: Check that this host can mount the volumes
  stowage.openstack.volume_mount:
    volumes: "{{ _move_plan.mounts }}"
    state: mountable
  become: true
  when: _move_plan.needs_login

- name: Take the volumes from the source
  ansible.builtin.import_tasks: ../../common/tasks/detach.yml
  vars:
    _common_detach: "{{ _move_plan.detach }}"

- name: Attach and mount them here
  ansible.builtin.include_role:
    name: stowage.openstack.provision
  when: _common_sees_detach | bool or _move_plan.detach.attachments | length == 0
