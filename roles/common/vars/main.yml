---
# Each file's anchor `in_the_cloud` passes these as arguments. Our own module_defaults would replace the user's.
# It also sets ansible_become, which in inventory would beat the keyword. ansible-lint misreads the order of merged keys.
_common_cloud: "{{ stowage_cloud | default(omit) }}"
_common_timeout: "{{ _common_host.settings.timeout | default(omit) }}"
# Later tasks see a previewed detach under --check, but not under the keyword check_mode.
_common_sees_detach: "{{ ansible_check_mode or not _common_host.is_check }}"
