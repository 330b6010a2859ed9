---
stowage_devices: "{{ ansible_facts.stowage_devices }}"  # noqa: var-naming[no-role-prefix]
