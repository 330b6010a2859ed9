---
stowage_release_delete: false  # noqa: var-naming[no-role-prefix]
