"""`make demo` checks its own claims. This runs it as a user would who has a cloud and Ansible settings of their own."""

import os
import subprocess
import sys

from tools.ansible_run import ROOT


def test_the_demo_passes_and_leaves_the_users_cloud_alone(sandbox, project, tmp_path):
    users = {
        "OS_CLIENT_CONFIG_FILE": project.env["OS_CLIENT_CONFIG_FILE"],
        "OS_CLOUD": "sandbox",
        "OS_AUTH_URL": project.cloud["auth"]["auth_url"],
        "ANSIBLE_STDOUT_CALLBACK": "not_installed",
    }
    demo = subprocess.run(
        [sys.executable, "-m", "tools.demo", tmp_path],
        env=os.environ | users | {"STOWAGE_SANDBOX": str(sandbox.directory)},
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert (demo.returncode, demo.stderr) == (0, ""), demo.stdout
    assert "4 differences on 2 hosts (4 create)." in demo.stdout
    assert "ansible-galaxy collection install ." in demo.stdout
    assert (tmp_path / "stowage-orphans.md").read_text().count("pvc-7f3a") == 3
    assert project.calls == []
