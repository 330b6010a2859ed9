---
stowage_cleanup_report_only: false
stowage_cleanup_report_dir: "{{ playbook_dir }}/reports"
