---
- name: Copy the volumes
  vars:
    _snapshot_has_lapsed: "{{ _snapshot_thawed.held | default(true) is false }}"
  block:
    - name: Check the schedules before anything is frozen
      stowage.openstack.volume_snapshot:
        cloud: "{{ stowage_cloud or omit }}"
        timeout: "{{ stowage_timeout or omit }}"
        volumes: "{{ _snapshot_plan.retain }}"
      delegate_to: "{{ _common_delegate }}"
      become: false
      vars: &as_is
        ansible_become: false  # in inventory it would beat the keyword
      check_mode: true
      diff: false
      changed_when: false

    - name: Take the snapshots under one freeze
      block:
        - name: Freeze the filesystems
          stowage.openstack.volume_freeze:
            volumes: "{{ _snapshot_plan.freeze }}"
            timeout: "{{ _snapshot_plan.freeze_timeout }}"
          become: true
          when: _snapshot_plan.freeze | length > 0
          register: _snapshot_frozen

        - name: Take the snapshots
          stowage.openstack.volume_snapshot:
            cloud: "{{ stowage_cloud or omit }}"
            timeout: "{{ stowage_timeout or omit }}"
            volumes: "{{ _snapshot_plan.take }}"
          delegate_to: "{{ _common_delegate }}"
          become: false
          vars: *as_is
      always:
        - name: Thaw the filesystems
          stowage.openstack.volume_freeze:
            state: thawed
            token: "{{ _snapshot_frozen.token }}"
          become: true
          when: _snapshot_frozen.token | default('') | length > 0
          register: _snapshot_thawed

        # Left in their series, they would pass for consistent and push out ones that are.
        - name: Delete snapshots that outlasted the freeze
          stowage.openstack.volume_snapshot:
            cloud: "{{ stowage_cloud or omit }}"
            timeout: "{{ stowage_timeout or omit }}"
            volumes: "{{ _snapshot_plan.taken }}"
            state: absent
          delegate_to: "{{ _common_delegate }}"
          become: false
          vars: *as_is
          when: _snapshot_has_lapsed | bool

        - name: Report a freeze that ended too soon
          ansible.builtin.fail:
            msg: >-
              The host thawed before the cloud had finished, so this run's snapshots were deleted and nothing was
              pruned; raise stowage_snapshot_freeze_timeout.
          when: _snapshot_has_lapsed | bool

    - name: Change the cloud
      delegate_to: "{{ _common_delegate }}"
      become: false
      vars: *as_is
      block:
        - name: Prune the snapshots
          stowage.openstack.volume_snapshot:
            cloud: "{{ stowage_cloud or omit }}"
            timeout: "{{ stowage_timeout or omit }}"
            volumes: "{{ _snapshot_plan.retain }}"

        - name: Back up the snapshots, and prune the backups
          stowage.openstack.volume_backup:
            cloud: "{{ stowage_cloud or omit }}"
            timeout: "{{ stowage_timeout or omit }}"
            volumes: "{{ _snapshot_plan.backups }}"
          when: _snapshot_plan.backups | length > 0
          register: _snapshot_backed_up
  always:
    # After a timeout a backup is still reading its snapshot, so a later run prunes those.
    - name: Delete the snapshots that were only for the backups
      stowage.openstack.volume_snapshot:
        cloud: "{{ stowage_cloud or omit }}"
        timeout: "{{ stowage_timeout or omit }}"
        volumes: "{{ _snapshot_plan.temporary }}"
        state: absent
      delegate_to: "{{ _common_delegate }}"
      become: false
      vars: *as_is
      when:
        - _snapshot_plan.temporary | length > 0
        - "'timeout' not in _snapshot_backed_up.failures | default([]) | map(attribute='code')"
