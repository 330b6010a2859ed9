---
stowage_move_from: ""  # noqa: var-naming[no-role-prefix]
stowage_move_stop_source: false  # noqa: var-naming[no-role-prefix]
