---
- name: Tell what was done  # noqa: run-once[task]
  stowage.openstack.role_plan:
    step: summary
  run_once: "{{ _common_is_together }}"
