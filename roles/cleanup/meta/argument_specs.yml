---
# The types are raw so that Ansible lets every value through to the role's own check.
argument_specs:
  main:
    short_description: Report, mark and delete orphaned volumes
    description:
      - Runs M(stowage.openstack.volume_cleanup) once for all hosts, and writes its report as Markdown and CSV.
      - Gives C(set_stats) the totals as C(stowage_orphan_summary). A report also proposes, as C(stowage_orphan_ids) and
        C(stowage_orphan_kinds), what a cleanup with the same variables would act on, up to
        O(stowage_cleanup_max_count) volumes.
      - A cleanup that gets those three as variables acts only on the proposed volumes, and keeps any that was used
        after the report.
    author: The stowage.openstack maintainers
    options:
      stowage_cleanup_report_only:
        description: Only report. Then no scope is needed, and the report has every kind.
        type: raw
        default: false
      stowage_cleanup_report_dir:
        description: Where the reports go. The default is C(reports) beside the playbook. Blank writes none.
        type: raw
      stowage_cleanup_name_pattern: &option
        description: As the option of M(stowage.openstack.volume_cleanup) whose name follows C(stowage_cleanup_).
        type: raw
      stowage_cleanup_metadata: *option
      stowage_cleanup_volumes: *option
      stowage_cleanup_whole_project: *option
      stowage_cleanup_all_projects: *option
      stowage_cleanup_kinds: *option
      stowage_cleanup_min_age: *option
      stowage_cleanup_grace: *option
      stowage_cleanup_max_count: *option
      stowage_cleanup_max_size: *option
      stowage_cleanup_include_managed_by: *option
      stowage_cleanup_described: *option
      stowage_cleanup_cascade: *option
      stowage_cleanup_backup_first: *option
      stowage_cleanup_price: *option
      stowage_cleanup_full_result: *option
      stowage_orphan_ids: &proposal
        description: From an earlier report. Limits the cleanup to what that report proposed.
        type: raw
      stowage_orphan_kinds: *proposal
      stowage_orphan_summary: *proposal
      stowage_cloud:
        description: A cloud's name in C(clouds.yaml), or such an entry itself. AWX's credential needs none.
        type: raw
      stowage_delegate:
        description: The host that talks to the cloud, and gets the reports.
        type: raw
        default: localhost
      stowage_timeout:
        description: Seconds that the listings, and each deletion, may take. The default is 600.
        type: raw
