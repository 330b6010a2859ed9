---
stowage_copies: "{{ lookup('stowage.openstack.role_board', 'results').copies }}"  # noqa: var-naming[no-role-prefix]
