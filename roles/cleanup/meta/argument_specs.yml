---
# The types are raw because a survey's blank answer, or a yes as text, must get through. The modules check them.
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
        description: Where the reports go. Left out, it is C(reports) beside the playbook. Blank writes none.
        type: raw
      stowage_cleanup_name_pattern:
        description: As O(stowage.openstack.volume_cleanup#module:name_pattern).
        type: raw
      stowage_cleanup_metadata:
        description: As O(stowage.openstack.volume_cleanup#module:metadata).
        type: raw
      stowage_cleanup_volumes:
        description: As O(stowage.openstack.volume_cleanup#module:volumes).
        type: raw
      stowage_cleanup_whole_project:
        description: As O(stowage.openstack.volume_cleanup#module:whole_project).
        type: raw
      stowage_cleanup_all_projects:
        description: As O(stowage.openstack.volume_cleanup#module:all_projects).
        type: raw
      stowage_cleanup_kinds:
        description: As O(stowage.openstack.volume_cleanup#module:kinds).
        type: raw
      stowage_cleanup_min_age:
        description: As O(stowage.openstack.volume_cleanup#module:min_age).
        type: raw
      stowage_cleanup_grace:
        description: As O(stowage.openstack.volume_cleanup#module:grace).
        type: raw
      stowage_cleanup_max_count:
        description: As O(stowage.openstack.volume_cleanup#module:max_count).
        type: raw
      stowage_cleanup_max_size:
        description: As O(stowage.openstack.volume_cleanup#module:max_size).
        type: raw
      stowage_cleanup_include_managed_by:
        description: As O(stowage.openstack.volume_cleanup#module:include_managed_by).
        type: raw
      stowage_cleanup_cascade:
        description: As O(stowage.openstack.volume_cleanup#module:cascade).
        type: raw
      stowage_cleanup_backup_first:
        description: As O(stowage.openstack.volume_cleanup#module:backup_first).
        type: raw
      stowage_cleanup_price:
        description: As O(stowage.openstack.volume_cleanup#module:price).
        type: raw
      stowage_cloud:
        description: A cloud's name in C(clouds.yaml), or such an entry itself. AWX's credential needs none.
        type: raw
      stowage_delegate:
        description: The host that talks to the cloud, and gets the reports.
        type: raw
        default: localhost
      stowage_timeout:
        description: Seconds that the listings, and each deletion, may take. Left out, it is 600.
        type: raw
