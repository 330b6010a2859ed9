---
- name: Deal with the orphans, once for all hosts
  run_once: true  # noqa: run-once[task]
  block:
    - name: Report the orphans  # noqa: key-order
      stowage.openstack.volume_orphan_info:
      module_defaults:
        stowage.openstack.volume_orphan_info: "{{ _common_host.cleanup.options }}"
      <<: &in_the_cloud
        args: {cloud: "{{ _common_cloud }}", timeout: "{{ _common_timeout }}"}
        delegate_to: "{{ _common_host.delegate }}"
        vars: {ansible_become: false}
      register: _cleanup_reported
      when: not _common_host.cleanup.acts

    - name: Mark the orphans, and delete those that are due  # noqa: key-order
      stowage.openstack.volume_cleanup:
      module_defaults:
        stowage.openstack.volume_cleanup: "{{ _common_host.cleanup.options }}"
      <<: *in_the_cloud
      register: _cleanup_swept
      when: _common_host.cleanup.acts

  always:
    - name: Tell what was found
      when: _cleanup_result.summary is defined
      vars:
        _cleanup_result: "{{ _cleanup_swept if _common_host.cleanup.acts else _cleanup_reported }}"
      block:
        - name: List the orphans
          stowage.openstack.role_plan:
            step: list_orphans
            given: {settings: "{{ _common_host.settings }}", result: "{{ _cleanup_result }}"}
          register: _cleanup_listing

        - name: Hand the totals and the proposal to later jobs
          ansible.builtin.set_stats:
            aggregate: false
            data: "{{ _cleanup_listing.artifacts }}"

        - name: Show the totals
          ansible.builtin.debug:
            msg: "{{ _cleanup_listing.totals }}"

        - name: Show the volumes
          ansible.builtin.debug:
            msg: "{{ _cleanup_listing.lines }}"
