---
_common_delegate: "{{ stowage_delegate | default('', true) | trim or 'localhost' }}"
