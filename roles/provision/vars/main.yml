---
_provision_plan: "{{ _common_host | stowage.openstack.role_plan('provision', volumes=_provision_volumes.volumes) }}"
