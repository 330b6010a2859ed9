---
- name: Read the host's description
  ansible.builtin.import_tasks: ../../common/tasks/describe.yml
  vars:
    _common_needs_only: true

- name: Look up the server and the volumes
  ansible.builtin.import_tasks: ../../common/tasks/look_up.yml
  vars:
    _common_names: "{{ _common_host.only }}"
    _common_server_may_be_gone: true

- name: Plan the release
  stowage.openstack.role_plan:
    step: release
    given:
      host: "{{ _common_host }}"
      server: "{{ _common_server.server | default('') }}"
      volumes: "{{ _common_volumes.volumes }}"
      delete: "{{ stowage_release_delete }}"
  register: _release_plan

- name: Name the volumes that this host neither lists nor holds
  ansible.builtin.debug:
    msg: "Left alone: {{ _release_plan.unrelated | join(', ') }}"
  when: _release_plan.unrelated | length > 0

- name: Unmount and detach
  ansible.builtin.import_tasks: ../../common/tasks/detach.yml
  vars:
    _common_detach: "{{ _release_plan.detach }}"

# In check mode they are still attached, which the module would refuse.
- name: Change the cloud
  when: _release_plan.delete | length > 0
  delegate_to: "{{ _common_delegate }}"
  become: false
  vars:
    ansible_become: false  # in inventory it would beat the keyword
  block:
    - name: Delete the volumes
      stowage.openstack.volume:
        cloud: "{{ stowage_cloud or omit }}"
        timeout: "{{ stowage_timeout or omit }}"
        volumes: "{{ _release_plan.delete }}"
        state: absent
      when: not (_release_plan.is_check and _release_plan.detach.attachments | length > 0)

- name: Name the volumes that would then be deleted
  ansible.builtin.debug:
    msg: "To be deleted: {{ _release_plan.delete | map(attribute='name') | join(', ') }}"
  changed_when: true
  when: _release_plan.is_check and _release_plan.detach.attachments | length > 0 and _release_plan.delete | length > 0
