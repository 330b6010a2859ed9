"""Running the roles' playbooks on hosts that can't be reached, and arranging what they find."""

import pytest

from tools.ansible_run import run_playbook

SHARED = {"name": "quorum", "size": 1, "volume_type": "multiattach"}
NO_LOGIN = {"find_disk": False}
MOUNTED = {"name": "data", "size": 1, "mount": "/srv/data"}


@pytest.fixture
def logins(tmp_path):
    """Gets a line for each attempt to log in to a host."""
    (tmp_path / "logins").touch()
    return tmp_path / "logins"


@pytest.fixture
def role(project, logins):
    """Runs a role's playbook. The keywords are variables, less their prefix stowage_. No host can be reached."""
    ssh = logins.with_name("ssh")
    ssh.write_text(f"#!/bin/sh\necho >> '{logins}'\nexit 255\n")
    ssh.chmod(0o755)
    # Were the cloud's tasks to use become, this would fail them.
    everywhere = {"ansible_ssh_executable": str(ssh), "ansible_become": True, "ansible_become_exe": "/bin/false"}
    everywhere |= {"ansible_become_user": "nobody", "stowage_volume_defaults": NO_LOGIN}

    def run(name, inventory, /, ok=True, check=False, diff=False, args=(), env=None, **variables):
        hosts = {
            host: given if isinstance(given, dict) else {"stowage_volumes": given} for host, given in inventory.items()
        }
        project.calls.clear()
        return run_playbook(
            project,
            f"stowage.openstack.{name}",
            inventory={"all": {"hosts": hosts, "vars": everywhere}},
            extra_vars={f"stowage_{key}": value for key, value in variables.items()},
            ok=ok,
            check=check,
            diff=diff,
            args=args,
            env=env,
        )

    return run


def holders(project):
    return {volume["name"]: {held["server_id"] for held in volume["attachments"]} for volume in project.volumes()}


def attached(project, name, *servers, **body):
    volume_id = project.volume(name, **body)
    for server in servers:
        project.attach(server, volume_id)
    return volume_id


def listed(project, kind):
    return project.api.get("volume", f"/{kind}/detail", version=project.cinder_version)[kind]


def messages(finished):
    return {task["host"]: task["result"]["msg"] for task in finished.failed}


def lines(finished):
    """The line that a run prints for each host."""
    return sorted(line for result in finished.results("Tell what was done") for line in result["msg"])


def devices(finished):
    finishes = (task for task in finished.tasks if task["task"] == "Finish each host" and "devices" in task["result"])
    return {task["host"]: task["result"]["devices"] for task in finishes}
