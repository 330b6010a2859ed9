"""The main job through the roles. `make test-versions` runs it on the oldest and the newest Ansible."""

import pytest

from tests.integration.states import held_by
from tools.ansible_run import AS_MODULE, play, run_playbook


@pytest.mark.parametrize("environment", [{}, AS_MODULE], ids=["in the controller", "as a module"])
def test_provision_rerun_grow_and_release(project, environment):
    server = project.server("db1")

    def run(role, size, **variables):
        volumes = [{"name": name, "size": size, "find_disk": False} for name in ("data", "log")]
        playbook = play(hosts="db1", roles=[f"stowage.openstack.{role}"], environment=environment)
        inventory = {"all": {"hosts": {"db1": {"stowage_volumes": volumes}}}}
        finished = run_playbook(project, playbook, inventory=inventory, extra_vars=variables)
        state = {volume["name"]: (volume["size"], held_by(project, volume["id"])) for volume in project.volumes()}
        return bool(finished.changed), state

    assert run("provision", 1) == (True, {"data": (1, {server}), "log": (1, {server})})
    assert run("provision", 1) == (False, {"data": (1, {server}), "log": (1, {server})})
    assert run("provision", 2) == (True, {"data": (2, {server}), "log": (2, {server})})
    assert run("release", 2, stowage_only="data,log", stowage_release_delete="yes") == (True, {})
