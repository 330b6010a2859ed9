"""A task's cloud is chosen once, alike on both paths, and never gives way to another."""

import json
import sys

import pytest

from tests.integration.test_paths import both_paths
from tools.ansible_run import ROOT, play, run_playbook

THEIRS, OURS = "group/openstack.cloud.openstack", "group/stowage.openstack.all"
STAGING = {"cloud": "staging"}


@pytest.fixture
def staging(sandbox):
    with sandbox.project() as other:
        yield other


@pytest.fixture
def run(project, staging, tmp_path):
    """Plays with two clouds. `project` is prod, which OS_CLOUD names."""
    (tmp_path / "two.yaml").write_text(json.dumps({"clouds": {"prod": project.cloud, "staging": staging.cloud}}))
    two_clouds = {"OS_CLIENT_CONFIG_FILE": str(tmp_path / "two.yaml"), "OS_CLOUD": "prod"}
    return lambda playbook, env=None, **options: run_playbook(
        project, playbook, env=two_clouds | (env or {}), **options
    )


def project_of(cloud):
    return cloud.cloud["auth"]["project_name"]


@both_paths
def test_a_delete_that_moved_over_stays_in_its_cloud(run, project, staging, environment):
    project.volume("v")
    staging.volume("v")
    delete = {"name": "delete", "stowage.openstack.volume": {"name": "v", "state": "absent"}}
    finished = run(play(delete, delete, environment=environment, module_defaults={THEIRS: STAGING}))
    assert (staging.volumes(), project.calls) == ([], [])
    nothing_to_do = finished.results("delete")[1]
    assert nothing_to_do["cloud"] == {"name": "staging", "region": "RegionOne", "project": project_of(staging)}


def test_whose_defaults_count(run, project, staging):
    elsewhere = STAGING | {"region_name": "Atlantis", "auth_type": "token"}
    prods_login = {"auth": project.cloud["auth"]}
    cases = {
        "their module": ({"openstack.cloud.volume_info": STAGING}, {}, staging),
        "their other module": ({"openstack.cloud.volume": STAGING}, {}, project),
        "their module over their group": (
            {"openstack.cloud.volume_info": STAGING, THEIRS: {"cloud": "x"}},
            {},
            staging,
        ),
        "a template": ({THEIRS: "{{ dict(cloud='staging') }}"}, {}, staging),
        "omitted there": ({THEIRS: STAGING | {"region_name": "{{ omit }}"}}, {}, staging),
        "options that we lack": ({THEIRS: STAGING | {"flavor": "tiny"}}, {}, staging),
        "ours name no cloud": ({THEIRS: STAGING, OURS: {"timeout": 99}}, {}, staging),
        "blank": ({THEIRS: STAGING}, {"cloud": " "}, staging),
        "blank under ours": ({OURS: STAGING}, {"cloud": ""}, staging),
        "null under ours": ({OURS: STAGING}, {"cloud": None}, staging),
        "omitted under ours": ({OURS: STAGING}, {"cloud": "{{ omit }}"}, staging),
        "part of a login": ({THEIRS: STAGING}, {"auth": {"project_name": project_of(staging)}}, staging),
        "an alias": ({THEIRS: STAGING | {"endpoint_type": "nonsense"}}, {"interface": "public"}, staging),
        "ours win": ({THEIRS: elsewhere, OURS: {"cloud": "prod"}}, {}, project),
        "the task's name wins": ({THEIRS: prods_login}, STAGING, staging),
        "the task's name wins over ours": ({OURS: prods_login}, STAGING, staging),
        "the task's login wins over ours": ({OURS: {"cloud": "nowhere"}}, prods_login, project),
        "the task's login wins": ({THEIRS: elsewhere}, prods_login, project),
        "a dictionary is whole": ({THEIRS: {"region_name": "Atlantis"}}, {"cloud": staging.cloud}, staging),
    }
    tasks = [
        {"name": name, "module_defaults": defaults, "stowage.openstack.volume_info": arguments}
        for name, (defaults, arguments, _cloud) in cases.items()
    ]
    finished = run(play(*tasks))
    assert {name: finished.result(name)["cloud"]["project"] for name in cases} == {
        name: project_of(cloud) for name, (_defaults, _arguments, cloud) in cases.items()
    }


def test_an_old_name_and_a_module_with_no_namesake(run, project, staging):
    create = {"stowage.openstack.volume": {"name": "v"}}
    defaults = {"os_volume": STAGING | {"size": 2, "display_name": "other"}}
    run(play(create, {"stowage.openstack.volume_orphan_info": {}}, module_defaults=defaults))
    assert ([volume["size"] for volume in staging.volumes("v")], project.calls) == ([2], [])


def test_without_the_peer_ansible_refuses_its_defaults(run, project, tmp_path):
    (tmp_path / "ansible_collections").mkdir()
    (tmp_path / "ansible_collections/stowage").symlink_to(ROOT / ".cache/collections/ansible_collections/stowage")
    playbook = play({"stowage.openstack.volume_info": {}}, module_defaults={THEIRS: STAGING})
    finished = run(playbook, env={"ANSIBLE_COLLECTIONS_PATH": str(tmp_path), "PYTHONPATH": None}, ok=False)
    assert ("could not resolve the module_defaults group" in finished.output, project.calls) == (True, [])


def provision(defaults):
    variables = {"stowage_server": "s", "stowage_volumes": [{"name": "v", "size": 1}]}
    return play({"include_role": {"name": "stowage.openstack.provision"}}, vars=variables, module_defaults=defaults)


@pytest.mark.parametrize("key", [THEIRS, "openstack.cloud.volume"])
def test_a_role_takes_their_cloud_for_all_steps_and_still_waits(run, project, staging, key):
    staging.server("s")
    staging.knobs(create_s=2, attach_s=2)
    run(provision({key: STAGING | {"wait": False}}))
    assert ([volume["status"] for volume in staging.volumes("v")], project.calls) == (["in-use"], [])


def test_a_role_refuses_two_clouds(run, project, staging):
    finished = run(provision({THEIRS: {"cloud": "prod"}, "openstack.cloud.volume": STAGING}), ok=False)
    assert ("different clouds" in finished.output, project.calls, staging.calls) == (True, [], [])


@pytest.mark.parametrize("as_module", [False, True])
def test_our_playbooks_read_the_file_where_the_command_started(project, staging, as_module, tmp_path):
    for directory, cloud in ((tmp_path / "here", staging), (tmp_path / "config/openstack", project)):
        directory.mkdir(parents=True)
        (directory / "clouds.yaml").write_text(json.dumps({"clouds": {"mine": cloud.cloud}}))
    variables = {"stowage_names": "v", "stowage_size": 1}
    if as_module:
        (tmp_path / "python").write_text(f'#!/bin/sh\nexec {sys.executable} "$@"\n')
        (tmp_path / "python").chmod(0o755)
        variables["ansible_python_interpreter"] = str(tmp_path / "python")
    env = {"OS_CLIENT_CONFIG_FILE": None, "XDG_CONFIG_HOME": str(tmp_path / "config")}
    run_playbook(project, "stowage.openstack.create", extra_vars=variables, env=env, cwd=tmp_path / "here")
    assert (len(staging.volumes("v")), project.calls) == (1, [])


@both_paths
def test_a_failure_says_where_it_looked(run, project, environment):
    project.volume("twin")
    project.volume("twin")
    wrong = project.cloud | {"auth": project.cloud["auth"] | {"password": "mistyped"}}
    calls = [
        {"volumes": ["a", "b"], "volume_type": "gold"},
        {"name": "twin"},
        {"name": "v", "cloud": wrong},
        {"name": "v", "cloud": project.cloud, "region_name": "Atlantis"},
    ]
    tasks = [{"name": "v", "stowage.openstack.volume": call | {"size": 1}, "ignore_errors": True} for call in calls]
    results = run(play(*tasks, environment=environment)).results("v")
    url = project.cloud["auth"]["auth_url"]
    places = [("prod", "RegionOne"), ("prod", "RegionOne"), (url, "RegionOne"), (url, "Atlantis")]
    for result, (cloud, region) in zip(results, places, strict=True):
        where = f"(in cloud {cloud}, region {region}, project {project_of(project)})"
        assert all(where in part["msg"] for part in (result, *result["failures"]))
