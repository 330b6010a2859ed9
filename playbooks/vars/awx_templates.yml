---
# A question is as AWX's API takes it. Its web form needs `min` and `max`, which for text are lengths.
# Ansible warns when a merged key is overridden, so none is.
_awx_questions:
  text: &text {type: text, required: false, min: 0, max: 1024}
  required_text: &required_text {type: text, required: true, min: 1, max: 1024}
  lines: &lines {type: textarea, required: true, min: 1, max: 65536}
  no_or_yes: &no_or_yes {type: multiplechoice, required: false, choices: ["no", "yes"], default: "no"}
  names: &names
    <<: *lines
    variable: stowage_names
    question_name: Volumes
    question_description: Their names, with commas or newlines between them.
  only: &only
    <<: *lines
    variable: stowage_only
    question_name: Volumes
    question_description: Names from stowage_volumes, with commas or newlines between them.
  all_or_only: &all_or_only
    type: textarea
    required: false
    min: 0
    max: 65536
    variable: stowage_only
    question_name: Volumes
    question_description: Names from stowage_volumes, with commas or newlines between them. Blank is all.
  server: &server
    <<: *required_text
    variable: stowage_server
    question_name: Server
    question_description: Its name or id.
  hosts_or_all: &hosts_or_all
    <<: *text
    variable: stowage_hosts
    question_name: Hosts
    question_description: A host, group or pattern of the inventory. Blank is all.
  # It has no default, which AWX would put in the place of an answer that was left out.
  scope: &scope
    <<: *required_text
    variable: stowage_cleanup_name_pattern
    question_name: Names
    question_description: Globs such as ci-*, with commas between them. ** is the whole project.
  kinds: &kinds
    type: multiselect
    required: false
    choices: [duplicate, failed, unattached, stale_attachment, failed_copy, abandoned_copy, orphaned_backup]
    default: "duplicate\nfailed"
    variable: stowage_cleanup_kinds
    question_name: Kinds
    question_description: An unattached volume may hold data. A stale attachment is removed, and its volume stays.
  min_age: &min_age
    <<: *text
    default: 24h
    variable: stowage_cleanup_min_age
    question_name: Idle for at least
    question_description: Such as 24h, 14d or 8w.
  max_count: &max_count
    type: integer
    required: false
    default: 50
    min: 0
    max: 1000
    variable: stowage_cleanup_max_count
    question_name: Most volumes to delete
  backup_first: &backup_first
    <<: *no_or_yes
    variable: stowage_cleanup_backup_first
    question_name: Back each volume up first?

_awx_restore_survey: &restore_survey
  - <<: *required_text
    variable: stowage_hosts
    question_name: Hosts
    question_description: A host, group or pattern of the inventory.
  - *only
  - <<: *text
    variable: stowage_restore_at
    question_name: As of
    question_description: A time in UTC such as 2027-01-02 03:00, an age such as 12h, or yesterday. Blank is the newest.
  - {<<: *text, variable: stowage_restore_series, question_name: Series, question_description: Blank is any.}
  - type: multiplechoice
    required: false
    choices: [any, snapshot, backup]
    default: any
    variable: stowage_restore_using
    question_name: From
  - <<: *text
    variable: stowage_restore_sources
    question_name: Other sources
    question_description: Such as staging-data=prod-data. Blank restores each volume from its own copies.
  - {<<: *no_or_yes, variable: stowage_restore_again, question_name: "Also if it was restored to that time before?"}

_awx_templates:
  # Not sliced, since only the whole fleet shows a conflict or a short quota.
  plan:
    description: Shows how the cloud differs from each host's stowage_volumes. It changes nothing.
    playbook: plan
    is_simultaneous: true
    survey:
      - *hosts_or_all
      - {<<: *no_or_yes, variable: stowage_plan_fail_on_drift, question_name: "Fail if there is a difference?"}
  provision:
    description: Creates, attaches, formats, mounts and grows the volumes in each host's stowage_volumes.
    playbook: provision
    logs_in: true
    is_sliced: true
    survey: [*hosts_or_all, *all_or_only]
  release:
    description: Unmounts and detaches volumes.
    playbook: release
    logs_in: true
    is_sliced: true
    survey:
      - <<: *required_text
        variable: stowage_hosts
        question_name: Hosts
        question_description: A host, group or pattern of the inventory.
      - *only
      - {<<: *no_or_yes, variable: stowage_release_delete, question_name: "Delete the volumes too?"}
  # Not sliced, since the source must be in the same slice as the destination.
  move:
    description: Releases volumes on one host, and provisions them on another.
    playbook: move
    logs_in: true
    survey:
      - *only
      - <<: *text
        variable: stowage_move_from
        question_name: From host
        question_description: Blank if its server is deleted.
      - <<: *required_text
        variable: stowage_hosts
        question_name: To host
        question_description: Its stowage_volumes must list the volumes.
      - <<: *no_or_yes
        variable: stowage_move_stop_source
        question_name: Power the source off if it can't be reached?
  snapshot:
    description: Takes and prunes the snapshots and backups that each host's stowage_volumes ask for.
    playbook: snapshot
    logs_in: true
    is_sliced: true
    survey:
      - *hosts_or_all
      - *all_or_only
      - <<: *text
        variable: stowage_snapshot_series
        question_name: Series
        question_description: Such as nightly. Blank is all.
  verify:
    description: Restores each scheduled volume's newest backup to a scratch volume, and removes that volume.
    playbook: verify
    logs_in: true
    survey: [*hosts_or_all, *all_or_only]
  preview restore:
    description: Shows which copies a restore would use, and what it would do. It changes nothing.
    playbook: restore
    job_type: check
    logs_in: true
    survey: *restore_survey
  # It prompts for no variables, so only the workflow can tell it what to restore.
  restore approved volumes:
    description: The last step of the workflow that restores with approval. On its own it restores nothing.
    playbook: restore
    logs_in: true
  create:
    description: Creates volumes, or grows those that exist.
    playbook: create
    is_simultaneous: true
    survey:
      - *names
      - {type: integer, required: true, min: 1, max: 1048576, variable: stowage_size, question_name: GiB}
      - <<: *text
        variable: stowage_volume_type
        question_name: Type
        question_description: Blank is the cloud's default.
      - {<<: *text, variable: stowage_description, question_name: Description}
  attach:
    description: Attaches volumes to a server.
    playbook: attach
    is_simultaneous: true
    survey: [*server, *names]
  detach:
    description: Detaches volumes without unmounting them. For a mounted volume, use release.
    playbook: detach
    is_simultaneous: true
    survey: [*server, *names]
  report orphans:
    description: Lists orphaned volumes with the evidence. It changes nothing.
    playbook: orphan_report
    is_simultaneous: true
    extra_vars: {stowage_cleanup_report_dir: ""}
    survey:
      - <<: *required_text
        default: "**"  # ansible-core 2.19 can't parse a lone * as AWX writes it
        variable: stowage_cleanup_name_pattern
        question_name: Names
        question_description: Globs such as ci-*, with commas between them.
      - *min_age
      - <<: *text
        variable: stowage_cleanup_price
        question_name: Price of a GiB a month
        question_description: Such as 0.05.
  clean up:
    description: Marks orphaned volumes, and deletes those whose mark is due.
    playbook: cleanup
    extra_vars: {stowage_cleanup_report_dir: ""}
    survey:
      - *scope
      - *kinds
      - *min_age
      - <<: *text
        default: 7d
        variable: stowage_cleanup_grace
        question_name: Time from mark to deletion
        question_description: Such as 7d. 0s deletes in this run.
      - *max_count
      - *backup_first
  # It prompts for no variables, so only a report's artifacts can replace the empty list.
  delete approved orphans:
    description: The last step of the workflow with approval. On its own it deletes nothing.
    playbook: cleanup
    extra_vars: {stowage_orphan_ids: [], stowage_cleanup_grace: 0s, stowage_cleanup_report_dir: ""}

# Each runs its first template, waits for an approval, and runs its second.
_awx_workflows:
  clean up with approval:
    description: Reports orphans, waits for an approval, and deletes exactly those that the report proposed.
    survey: [*scope, *kinds, *min_age, *max_count, *backup_first]
    first: {identifier: report, template: report orphans}
    question: delete the proposed volumes?
    hint: The last task of this workflow's report job lists them. They are deleted at once, for good.
    second: {identifier: cleanup, template: delete approved orphans}
  restore with approval:
    description: Previews a restore, waits for an approval, and restores exactly the sets that the preview showed.
    survey: *restore_survey
    first: {identifier: preview, template: preview restore}
    question: restore the volumes?
    hint: The last task of this workflow's preview job says what happens. The old volumes are kept.
    second: {identifier: restore, template: restore approved volumes}
