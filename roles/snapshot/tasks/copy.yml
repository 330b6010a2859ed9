---
- name: Copy the volumes
  block:
    - name: Check the schedules before anything is frozen  # noqa: key-order
      stowage.openstack.volume_snapshot:
        volumes: "{{ _snapshot_plan.retain }}"
      <<: &in_the_cloud
        args: {cloud: "{{ _common_cloud }}", timeout: "{{ _common_timeout }}"}
        delegate_to: "{{ _common_host.delegate }}"
        vars: {ansible_become: false}
      check_mode: true
      diff: false
      changed_when: false
      when: not _common_host.is_check

    - name: Take the snapshots under one freeze
      block:
        - name: Freeze the filesystems
          stowage.openstack.volume_freeze:
            volumes: "{{ _snapshot_plan.freeze }}"
            timeout: "{{ _common_host.settings.snapshot_freeze_timeout | default(omit) }}"
          become: true
          when: _snapshot_plan.freeze | length > 0
          register: _snapshot_frozen

        - name: Take the snapshots  # noqa: key-order
          stowage.openstack.volume_snapshot:
            volumes: "{{ _snapshot_plan.take }}"
          <<: *in_the_cloud
      always:
        - name: Thaw the filesystems
          stowage.openstack.volume_freeze:
            state: thawed
            token: "{{ _snapshot_frozen.token }}"
          become: true
          when: _snapshot_frozen.token | default('') | length > 0
          register: _snapshot_thawed

        # Left in their series, they would pass for consistent and push out ones that are.
        - name: Delete snapshots that outlasted the freeze  # noqa: key-order
          stowage.openstack.volume_snapshot:
            volumes: "{{ _snapshot_plan.taken }}"
            state: absent
          <<: *in_the_cloud
          when: _snapshot_thawed.held | default(true) is false

        - name: Report a freeze that ended too soon
          ansible.builtin.fail:
            msg: >-
              The host thawed before the cloud had finished, so this run's snapshots were deleted and nothing was
              pruned; raise stowage_snapshot_freeze_timeout.
          when: _snapshot_thawed.held | default(true) is false

    - name: Prune the snapshots  # noqa: key-order
      stowage.openstack.volume_snapshot:
        volumes: "{{ _snapshot_plan.retain }}"
      <<: *in_the_cloud

    - name: Back up the snapshots, and prune the backups  # noqa: key-order
      stowage.openstack.volume_backup:
        volumes: "{{ _snapshot_plan.backups }}"
      <<: *in_the_cloud
      when: _snapshot_plan.backups | length > 0
      register: _snapshot_backed_up
  always:
    # After a timeout a backup is still reading its snapshot, so a later run prunes those.
    - name: Delete the snapshots that were only for the backups  # noqa: key-order
      stowage.openstack.volume_snapshot:
        volumes: "{{ _snapshot_plan.temporary }}"
        state: absent
      <<: *in_the_cloud
      when:
        - _snapshot_plan.temporary | length > 0
        - "'timeout' not in _snapshot_backed_up.failures | default([]) | map(attribute='code')"
