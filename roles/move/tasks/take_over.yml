---
- name: Look up the server and the volumes
  ansible.builtin.import_tasks: ../../common/tasks/look_up.yml

- name: Ask the cloud
  delegate_to: "{{ _common_delegate }}"
  become: false
  vars:
    ansible_become: false  # in inventory it would beat the keyword
  block:
    - name: Find the servers that hold the volumes
      stowage.openstack.volume_info:
        cloud: "{{ stowage_cloud or omit }}"
        timeout: "{{ stowage_timeout or omit }}"
        server: "{{ _move_holder }}"
        volumes: []
      loop: "{{ _common_volumes.volumes | map(attribute='holders') | flatten | unique | list }}"
      loop_control:
        loop_var: _move_holder
      register: _move_holders
      failed_when:
        - _move_holders is failed
        - _move_holders.failures[0].code | default('') != 'not_found'

- name: Plan the move
  stowage.openstack.role_plan:
    step: move
    given:
      host: "{{ _common_host }}"
      server: "{{ _common_server.server | default('') }}"
      volumes: "{{ _common_volumes.volumes }}"
      holders: "{{ _move_holders.results | selectattr('server', 'defined') | map(attribute='server') | list }}"
      source: "{{ _move_source }}"
      stop_source: "{{ stowage_move_stop_source }}"
  register: _move_plan

- name: Check the entries against the volumes
  stowage.openstack.volume:
    cloud: "{{ stowage_cloud or omit }}"
    timeout: "{{ stowage_timeout or omit }}"
    volumes: "{{ _common_host.entries | map(attribute='volume') | list }}"
  delegate_to: "{{ _common_delegate }}"
  become: false
  vars:
    ansible_become: false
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

# In check mode the source still holds them, which provision would refuse.
- name: Attach and mount them here
  ansible.builtin.include_role:
    name: stowage.openstack.provision
  when: not (_move_plan.is_check and _move_plan.detach.attachments | length > 0)
