---
# One description of a host drives every role, so these carry the collection's prefix and not a role's.
stowage_cloud: ""  # noqa: var-naming[no-role-prefix]
stowage_delegate: localhost  # noqa: var-naming[no-role-prefix]
stowage_only: []  # noqa: var-naming[no-role-prefix]
stowage_server: ""  # noqa: var-naming[no-role-prefix]
stowage_timeout: ""  # noqa: var-naming[no-role-prefix]
stowage_volume_defaults: {}  # noqa: var-naming[no-role-prefix]
stowage_volumes: []  # noqa: var-naming[no-role-prefix]
