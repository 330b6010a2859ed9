"""The examples in the modules and in the manual run as they stand. The roles' pages have tests of their own."""

import shlex

import pytest
import yaml

from tests.inputs.modules import MODULE_ROWS
from tools.ansible_run import play, run_ad_hoc, run_playbook
from tools.manual.pages import CLOUD_MODULES, code_blocks, constant

PAGES = ["README.md", "docs/first-steps.md", "docs/recipes.md", "docs/cleanup.md", "docs/from-openstack-cloud.md"]


@pytest.mark.parametrize("module", CLOUD_MODULES, ids=lambda path: path.stem)
def test_module_examples(sandbox, module, tmp_path):
    with sandbox.project(admin=MODULE_ROWS[module.stem].needs_admin) as project, sandbox.project() as other:
        clouds = {"clouds": {"sandbox": project.cloud, "other-team": other.cloud}}
        (tmp_path / "clouds.yaml").write_text(yaml.safe_dump(clouds))
        run_examples(project, module, {"OS_CLIENT_CONFIG_FILE": str(tmp_path / "clouds.yaml"), "OS_CLOUD": "sandbox"})


def run_examples(project, module, env):
    if module.stem in ("server_volume", "volume_info"):
        project.servers("db1", "db2")
    if module.stem not in ("volume", "server_boot"):
        project.volume("db1-data")
        project.volume("shared", volume_type="multiattach")
    examples = constant(module, "EXAMPLES")
    finished = run_playbook(project, play(*examples), env=env)
    assert [task["task"] for task in finished.tasks] == [example["name"] for example in examples]
    assert "WARNING" not in finished.output


@pytest.mark.parametrize("page", PAGES)
def test_manual_examples(project, page, tmp_path):
    """A page's tasks and plays run in order, and then its ad hoc commands."""
    project.servers("db1", "db2")
    blocks = [block for block in map(yaml.safe_load, code_blocks(page, "yaml")) if isinstance(block, list)]
    playbook = [each for block in blocks for each in (block if "hosts" in block[0] else play(*block))]
    (tmp_path / "playbook.yml").write_text(yaml.safe_dump(playbook, sort_keys=False))
    (tmp_path / "clouds.yaml").write_text(yaml.safe_dump({"clouds": {"prod": project.cloud}}))
    env = {"OS_CLIENT_CONFIG_FILE": str(tmp_path / "clouds.yaml")}
    assert run_playbook(project, tmp_path / "playbook.yml", env=env).tasks
    for line in "".join(code_blocks(page, "sh")).splitlines():
        if line.startswith("ansible localhost"):
            _ansible, _localhost, _m, module, _a, arguments, *flags = shlex.split(line, comments=True)
            assert run_ad_hoc(project, module, arguments, args=flags, env=env).tasks
