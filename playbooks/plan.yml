---
- name: Check stowage_hosts
  ansible.builtin.import_playbook: plays/check_hosts.yml

- name: Show how the cloud differs from the inventory
  hosts: "{{ [stowage_hosts | default('', true)] | flatten | join(',') | trim or 'all' }}"
  gather_facts: false
  strategy: linear
  run_once: true  # noqa: run-once[play]
  tasks:
    - name: Read every host's variables
      stowage.openstack.role_plan:
        step: describe_all
        given: {job: plan}
      register: _common_host

    - name: Compare them with the cloud
      ansible.builtin.import_role: {name: stowage.openstack.common, tasks_from: cloud}

    - name: Make the table
      stowage.openstack.role_plan:
        step: plan_report
      register: _plan

    - name: Hand the differences to later jobs
      ansible.builtin.set_stats:
        aggregate: false
        data: "{{ _plan.artifacts }}"

    - name: Show the differences
      ansible.builtin.debug:
        msg: "{{ _plan.lines }}"

    - name: Fail if the plan is incomplete, or on drift if that is asked for
      stowage.openstack.role_plan:
        step: plan_verdict
