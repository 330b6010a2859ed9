---
stowage_devices: "{{ lookup('stowage.openstack.role_board', 'results').devices }}"  # noqa: var-naming[no-role-prefix]
