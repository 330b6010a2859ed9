---
stowage_snapshot_freeze_timeout: 60  # noqa: var-naming[no-role-prefix]
stowage_snapshot_series: ""  # noqa: var-naming[no-role-prefix]
