"""Create, attach, rerun, grow, detach and delete through the real Ansible, in each way that users call it."""

import pytest

from tests.integration.states import held_by
from tools.ansible_run import AS_MODULE, play, run_ad_hoc, run_playbook

both_paths = pytest.mark.parametrize("environment", [{}, AS_MODULE], ids=["in the controller", "as a module"])

VOLUMES = [{"name": "a", "size": "{{ size }}"}, {"name": "shared", "size": 1, "volume_type": "multiattach"}]
PAIRS = [{"server": "db1", "volume": "a"}, {"server": "db1", "volume": "shared"}, {"server": "db2", "volume": "shared"}]


def task(module, **arguments):
    return {"name": module, f"stowage.openstack.{module}": arguments}


def looped(module, entries, **arguments):
    """With `omit`, for the keys that only some entries have."""
    keys = {key: f"{{{{ item.{key} | default(omit) }}}}" for entry in entries for key in entry}
    return task(module, **keys, **arguments) | {"loop": entries}


def listed(module, entries, **arguments):
    return task(module, **{"volumes" if module == "volume" else "attachments": entries}, **arguments)


def state_of(project):
    return {volume["name"]: (volume["size"], len(held_by(project, volume["id"]))) for volume in project.volumes()}


def converge(project, playbook, **options):
    """Check mode and a rerun must write nothing."""
    project.calls.clear()
    assert run_playbook(project, playbook, check=True, diff=True, **options).changed
    assert project.writes == []
    assert run_playbook(project, playbook, **options).changed
    project.calls.clear()
    assert run_playbook(project, playbook, **options).changed == []
    assert project.writes == []


@pytest.mark.parametrize(
    ("form", "environment"),
    [(listed, {}), (listed, AS_MODULE), (looped, {})],
    ids=["lists in the controller", "lists as a module", "loops in the controller"],
)
def test_as_tasks(project, form, environment):
    project.servers("db1", "db2")
    up = play(form("volume", VOLUMES), form("server_volume", PAIRS), environment=environment)
    converge(project, up, extra_vars={"size": 1})
    assert state_of(project) == {"a": (1, 1), "shared": (1, 2)}
    run_playbook(project, up, extra_vars={"size": "2"})
    assert state_of(project) == {"a": (2, 1), "shared": (1, 2)}

    down = [form("server_volume", PAIRS, state="absent"), form("volume", VOLUMES, state="absent")]
    assert len(run_playbook(project, play(*down, environment=environment), extra_vars={"size": 2}).changed) == 2
    assert project.volumes() == []


def test_ad_hoc(project):
    project.server("db1")
    steps = [
        ("volume", "name=v size=1 metadata=team=db", True, {"v": (1, 0)}),
        ("server_volume", "server=db1 volume=v", True, {"v": (1, 1)}),
        ("server_volume", "server=db1 volume=v", False, {"v": (1, 1)}),
        ("volume", "volumes=v,w size=2", True, {"v": (2, 1), "w": (2, 0)}),
        ("server_volume", "server=db1 attachments=v,w state=absent", True, {"v": (2, 0), "w": (2, 0)}),
        ("volume", '{"volumes": ["v", "w"], "state": "absent"}', True, {}),
    ]
    for module, arguments, is_change, state in steps:
        finished = run_ad_hoc(project, f"stowage.openstack.{module}", arguments)
        assert (bool(finished.changed), state_of(project)) == (is_change, state)


@both_paths
def test_ids_pass_between_tasks_also_in_check_mode(project, environment):
    project.server("db1")
    tasks = [
        task("volume", name="v", size=1) | {"register": "made"},
        task("volume", name="{{ made.volume.id }}", is_protected=True),
        task("server_volume", server="db1", volume="{{ made.volume.id }}"),
        task("volume_snapshot", volume="{{ made.volume.id }}", name="s", force=True),
    ]
    checked = run_playbook(project, play(*tasks, environment=environment), check=True)
    assert (len(checked.changed), project.writes) == (4, [])
    assert "assumes that an earlier task" in " ".join(checked.output.split())


@both_paths
def test_names_from_the_cloud_are_never_templated(project, environment):
    project.volume("{{ 6 * 7 }}")
    tasks = [
        task("volume_info") | {"register": "found"},
        task("volume", name="{{ found.volumes[0].name }}", size=2),
    ]
    run_playbook(project, play(*tasks, environment=environment))
    assert state_of(project) == {"{{ 6 * 7 }}": (2, 0)}
