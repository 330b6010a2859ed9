---
# A task with `run_once: _common_is_together` acts for all hosts. It isn't simply true, because the first host may be one
# that skips the role, and because hosts can't be taken together under the strategy `free`.
_common_is_together: "{{ _common_host.is_together | default(false) }}"
# For the playbooks that call a module themselves. Our own module_defaults would replace the user's.
_common_cloud: "{{ stowage_cloud | default(omit) }}"
_common_timeout: "{{ _common_host.settings.timeout | default(omit) }}"
