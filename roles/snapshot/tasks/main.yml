---
- name: Look up the server and the volumes
  ansible.builtin.import_tasks: ../../common/tasks/look_up.yml
  when: _common_host.entries | length > 0

- name: Plan the copies
  stowage.openstack.role_plan:
    step: snapshot
    given:
      host: "{{ _common_host }}"
      server: "{{ _common_server.server | default('') }}"
      found: "{{ _common_volumes }}"
      stamp: "{{ now(utc=true, fmt='%Y%m%dT%H%M%SZ') }}"
  register: _snapshot_plan

- name: Say why this host copies nothing
  ansible.builtin.debug:
    msg: None of its volumes has a snapshot or backup schedule that this run selects and that this host takes.
  when: _snapshot_plan.take | length == 0

- name: Copy the volumes
  ansible.builtin.include_tasks: copy.yml
  when: _snapshot_plan.take | length > 0
