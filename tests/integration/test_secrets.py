"""No secret is shown, logged or left on disk, through the real Ansible and on both paths."""

import base64
import json
import os
import stat

from tests.integration.test_paths import both_paths
from tools.ansible_run import play, run_playbook, start_playbook

# A module imports this in place of the real one, so that its lines for the system's log go to a file.
SYSLOG = """
LOG_INFO = LOG_NOTICE = LOG_USER = LOG_PID = 0
def openlog(*arguments): pass
def syslog(priority, text): print(text, file=open(__file__ + ".log", "a"))
"""


def files_with(text, directory):
    return [path for path in directory.rglob("*") if path.is_file() and text.encode() in path.read_bytes()]


def look(**arguments):
    return {"name": "look", "stowage.openstack.volume_info": arguments, "ignore_errors": True}


@both_paths
def test_no_shape_of_a_login_is_shown(project, environment):
    password = project.cloud["auth"]["password"]
    name = f"{project.cloud['auth']['username']}-sandbox-RegionOne-data"
    project.volume(name, description=f"it is {password}")
    good = [{"auth": "{{ prod.auth }}"}, {"cloud": "{{ prod }}"}, {"cloud": "{{ prod | to_json }} "}]
    bad = [
        {"cloud": ["{{ prod }}"]},
        {"cloud": "password={{ prod.auth.password }}"},
        {"cloud": "password:{{ prod.auth.password }}"},
        {"cloud": "{{ prod | to_json }}}"},
        {"auth": "{{ prod.auth.password }}"},
        {"password": "{{ prod.auth.password }}"},
        {"region_name": "password={{ prod.auth.password }}"},
        {"cloud": "{{ prod }}", "wait": "{{ prod.auth.password }}"},
        {"cloud": "{{ prod }}", "server": "{{ prod.auth.password }}"},
    ]
    tasks = [look(**arguments) for arguments in (*good, *bad)]
    finished = run_playbook(
        project, play(*tasks, environment=environment), extra_vars={"prod": project.cloud}, args=["-vvv"]
    )
    results = finished.results("look")
    shown = [(result["volumes"][0]["name"], result["volumes"][0]["description"]) for result in results[: len(good)]]
    assert shown == [(name, "it is ********")] * len(good)
    assert [result["failures"][0]["code"] for result in results[len(good) :]] == [*["invalid_option"] * 8, "not_found"]
    assert password not in finished.output + json.dumps(finished.tasks)
    assert "DEPRECATION" not in finished.output


def test_a_module_leaves_no_secret_in_syslog_or_async_results(project, tmp_path):
    password = project.cloud["auth"]["password"]
    (tmp_path / "sitecustomize.py").write_text("import sys, recorder\nsys.modules['syslog'] = recorder\n")
    (tmp_path / "recorder.py").write_text(SYSLOG)
    create = {"cloud": "{{ prod }}", "name": "v", "size": 1, "description": "it is {{ prod.auth.password }}"}
    task = {"stowage.openstack.volume": create, "environment": {"PYTHONPATH": str(tmp_path)}, "async": 120, "poll": 0}
    env = {"ANSIBLE_ASYNC_DIR": str(tmp_path / "async")}
    with start_playbook(project, play(task), extra_vars={"prod": project.cloud}, env=env, args=["-vvv"]) as started:
        finished = started.wait()
        project.until(lambda: files_with("it is ********", tmp_path / "async"))
    assert project.volumes("v")[0]["description"] == f"it is {password}"
    assert "description=it is " in (tmp_path / "recorder.py.log").read_text()
    assert (files_with(password, tmp_path), password in finished.output) == ([], False)


@both_paths
def test_ids_survive_a_password_that_is_part_of_them(project, environment):
    volume = project.volume("v")
    clouds = [project.cloud | {"client_secret": part} for part in (volume[:8], volume[9:13], "1", "admin")]
    tasks = []
    for cloud in clouds:
        passed_on = [f"found.volumes[0].id == '{volume}'", "found.volumes[0].size == 1"]
        tasks += [look(cloud=cloud, name=volume, interface="public") | {"register": "found"}]
        tasks += [{"assert": {"that": passed_on}}]
    assert not run_playbook(project, play(*tasks, environment=environment)).failed


@both_paths
def test_a_killed_run_leaves_nothing_readable(project, environment, tmp_path):
    tokens = []
    project.inject(
        method="POST", path="/auth/tokens", edit_reply=lambda reply: tokens.extend(reply["token"]["audit_ids"])
    )
    project.knobs(create_s=3)
    task = {"stowage.openstack.volume": {"cloud": project.cloud, "name": "v", "size": 1}}
    env = dict.fromkeys(("ANSIBLE_LOCAL_TEMP", "ANSIBLE_REMOTE_TEMP", "TMPDIR"), str(tmp_path))
    with start_playbook(project, play(task, environment=environment), env=env) as started:
        project.until(project.volumes)
        os.killpg(started.process.pid, 9)
    assert list(tmp_path.iterdir())
    assert files_with(tokens[0], tmp_path) + files_with(project.cloud["auth"]["password"], tmp_path) == []


@both_paths
def test_the_sdk_log_has_no_user_data_or_password(project, environment, tmp_path):
    log = tmp_path / "sdk.log"
    boot = {"name": "s", "flavor": "tiny", "image": "cirros", "userdata": "#!/bin/sh\nprivate"}
    task = {"stowage.openstack.server_boot": boot | {"sdk_log_path": str(log), "sdk_log_level": "DEBUG"}}
    run_playbook(project, play(task, environment=environment))
    text = log.read_text()
    assert '"adminPass": "********"' in text
    assert '"user_data": "********"' in text
    assert base64.b64encode(boot["userdata"].encode()).decode() not in text
    assert project.cloud["auth"]["password"] not in text
    assert stat.S_IMODE(log.stat().st_mode) == 0o600


def test_keystone_does_not_repeat_a_password_from_the_file(project, tmp_path):
    cloud = project.cloud | {"auth": project.cloud["auth"] | {"password": 31415926}}
    (tmp_path / "clouds.yaml").write_text(json.dumps({"clouds": {"prod": cloud}}))
    finished = run_playbook(project, play(look()), env={"OS_CLIENT_CONFIG_FILE": str(tmp_path / "clouds.yaml")})
    assert (finished.result("look")["failures"][0]["code"], "31415926" in finished.output) == ("login_refused", False)
