---
- name: Look up the server and the volumes
  ansible.builtin.import_tasks: ../../common/tasks/look_up.yml
  vars:
    _common_server_may_be_gone: true

- name: Plan the release
  stowage.openstack.role_plan:
    step: release
    given:
      host: "{{ _common_host }}"
      server: "{{ _common_server.server | default('') }}"
      found: "{{ _common_volumes }}"
  register: _release_plan

- name: Name the volumes that this host neither lists nor holds
  ansible.builtin.debug:
    msg: "Left alone: {{ _release_plan.unrelated | join(', ') }}"
  when: _release_plan.unrelated | length > 0

- name: Unmount and detach
  ansible.builtin.import_tasks: ../../common/tasks/detach.yml
  vars:
    _common_detach: "{{ _release_plan.detach }}"

- name: Delete the volumes
  stowage.openstack.volume:
    volumes: "{{ _release_plan.delete }}"
    state: absent
  args: {cloud: "{{ _common_cloud }}", timeout: "{{ _common_timeout }}"}
  delegate_to: "{{ _common_host.delegate }}"
  vars: {ansible_become: false}
  when: _release_plan.delete | length > 0 and (_common_sees_detach | bool or _release_plan.detach.attachments | length == 0)
