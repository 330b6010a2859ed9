import pytest
from ansible.module_utils.basic import AnsibleModule
from ansible.module_utils.testing import patch_module_args


@pytest.fixture
def module():
    with patch_module_args({"_ansible_no_log": True}):
        return AnsibleModule({})
