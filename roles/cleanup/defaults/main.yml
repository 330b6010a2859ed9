---
# The collection's own playbooks lie inside the installation, so they name another place.
stowage_cleanup_report_dir: "{{ _cleanup_home | default(playbook_dir) }}/reports"  # noqa: var-naming[no-role-prefix]
