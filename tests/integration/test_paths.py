"""When a task runs inside the controller and when as a module, and that the two are alike."""

import json
import re
import sys
import venv

import pytest

from tools.ansible_run import AS_MODULE, ROOT, play, run_playbook

LOOK = {"stowage.openstack.volume_info": {}}
both_paths = pytest.mark.parametrize("environment", [{}, AS_MODULE], ids=["in the controller", "as a module"])


def reasons_for_modules(finished):
    return re.findall("runs as a module because (.*)", finished.output)


def test_conditions_for_running_as_a_module(project, tmp_path):
    python, sudo = tmp_path / "python", tmp_path / "sudo"
    python.write_text(f'#!/bin/sh\nexec {sys.executable} "$@"\n')
    sudo.write_text('#!/bin/sh\nwhile [ "$1" != /bin/sh ]; do shift; done\nexec "$@"\n')  # stays the same user
    for script in (python, sudo):
        script.chmod(0o755)
    local = {"ansible_connection": "local"}
    inventory = {"all": {"hosts": {"other": local | {"ansible_python_interpreter": f"{{{{ '{python}' }}}}"}}}}
    tasks = [
        LOOK,
        LOOK | {"environment": {"A": "1"}},
        LOOK | {"async": 60, "poll": 1},
        LOOK | {"vars": {"ansible_become": True, "ansible_become_exe": str(sudo)}},
        LOOK | {"vars": {"ansible_python_interpreter": str(python)}},
        LOOK | {"delegate_to": "other"},
    ]
    delegating = play(LOOK | {"delegate_to": "localhost"}, hosts="other")
    finished = run_playbook(
        project, play(*tasks) + delegating, inventory=inventory, args=["-vvv"], env={"ANSIBLE_ASYNC_DIR": str(tmp_path)}
    )
    assert reasons_for_modules(finished) == [
        "it sets environment",
        "it is async",
        "it uses become",
        "it has another interpreter",
        "it has another interpreter",
    ]
    assert [task["result"]["volumes"] for task in finished.tasks] == [[]] * 7


def test_remote_host_runs_it_as_a_module(project):
    inventory = {
        "all": {"hosts": {"remote": {"ansible_ssh_executable": "/bin/false", "ansible_python_interpreter": "x"}}}
    }
    finished = run_playbook(project, play(LOOK, hosts="remote"), inventory=inventory, args=["-vvv"], ok=False)
    assert (reasons_for_modules(finished), project.calls) == (["the connection isn't local"], [])


def test_macos_runs_it_as_a_module(project):
    pretend = (
        "import sys\nimport openstack\nfrom ansible.plugins.callback import CallbackBase\nsys.platform = 'darwin'\n"
    )
    pretend += "class CallbackModule(CallbackBase):\n    CALLBACK_VERSION, CALLBACK_TYPE = 2.0, 'aggregate'\n"
    plugins = {"ANSIBLE_CALLBACK_PLUGINS": f".:{ROOT / 'tools/callback_plugins'}"}
    finished = run_playbook(project, play(LOOK), files={"pretend.py": pretend}, env=plugins, args=["-vvv"])
    assert reasons_for_modules(finished) == ["macOS can't look up proxies in a forked process"]


def test_without_the_sdk(project, tmp_path):
    (tmp_path / "openstack.py").write_text("raise ImportError")
    venv.create(tmp_path / "bare", symlinks=True)
    bare = LOOK | {"name": "bare", "vars": {"ansible_python_interpreter": str(tmp_path / "bare/bin/python")}}
    hidden = {"PYTHONPATH": str(tmp_path)}
    for task, env in ((bare, {}), (LOOK | {"name": "bare"}, hidden)):
        finished = run_playbook(project, play(task), env=env, args=["-vvv"], ok=False)
        assert re.fullmatch(
            r"Can't look up volumes: openstacksdk is not installed .* pip install .*", finished.result("bare")["msg"]
        )
    assert reasons_for_modules(finished) == ["the controller has no openstacksdk"]


def test_a_run_logs_in_and_discovers_once(project):
    create = {"stowage.openstack.volume": {"name": "{{ inventory_hostname }}{{ item }}", "size": 1}, "loop": [1]}
    playbook = play(*(task | {"delegate_to": "localhost"} for task in (LOOK, create, LOOK)), hosts="all")
    run_playbook(project, playbook, inventory={"all": {"hosts": dict.fromkeys("abcd")}})
    assert len(project.logins) == 1
    assert len([call for call in project.calls if re.search(r"/v3/?$", call.path) and call.status == 200]) == 2


@both_paths
@pytest.mark.parametrize("host", ["localhost", "web"])
def test_the_interpreter_for_remote_hosts_is_not_taken(project, environment, host, tmp_path):
    venv.create(tmp_path / "bare", symlinks=True)
    (tmp_path / "ansible.cfg").write_text(f"[defaults]\ninterpreter_python = {tmp_path}/bare/bin/python\n")
    inventory = {"all": {"hosts": {"localhost": {"ansible_connection": "local"}, "web": None}}}
    task = LOOK | ({"delegate_to": "localhost"} if host == "web" else {})
    env = {"ANSIBLE_CONFIG": str(tmp_path / "ansible.cfg")}
    finished = run_playbook(project, play(task, hosts=host, environment=environment), inventory=inventory, env=env)
    assert finished.tasks[0]["result"]["volumes"] == []


def test_cached_login_serves_only_its_own_credentials(project, sandbox):
    project.volume("mine")
    wrong = project.cloud | {"auth": project.cloud["auth"] | {"password": "mistyped"}}
    with sandbox.project() as other:
        tasks = [
            {"name": "look", "stowage.openstack.volume_info": {"cloud": cloud}}
            for cloud in (project.cloud, other.cloud, wrong)
        ]
        mine, theirs, refused = run_playbook(project, play(*tasks), ok=False).results("look")
    assert (len(mine["volumes"]), theirs["volumes"], refused["failures"][0]["code"]) == (1, [], "login_refused")


def test_renewed_token_is_shared(project):
    project.inject(path="/volumes/detail", skip=1, times=1, status=401)
    run_playbook(project, play(LOOK, LOOK, LOOK))
    assert len(project.logins) == 2


@both_paths
def test_clouds_yaml_beside_the_playbook_and_group_defaults(project, environment, tmp_path):
    clouds = json.dumps({"clouds": {"here": project.cloud, "broken": {}}})
    playbook = play(LOOK, environment=environment, module_defaults={"group/stowage.openstack.all": {"cloud": "here"}})
    run_playbook(project, playbook, files={"clouds.yaml": clouds}, env={"OS_CLIENT_CONFIG_FILE": None}, cwd=tmp_path)
    assert len(project.logins) == 1


@both_paths
def test_failure_is_one_sentence_with_no_traceback(project, environment):
    task = {"name": "create", "stowage.openstack.volume": {"name": "v", "size": 1, "volume_type": "gold"}}
    finished = run_playbook(project, play(task, environment=environment), ok=False)
    assert re.fullmatch(
        r'Can\'t provide volume "v": there is no volume type "gold"; choose from [^.]* \(in cloud sandbox, .*\)\.',
        finished.result("create")["msg"],
    )
    assert "Traceback" not in finished.output


def test_long_wait_shows_progress(project):
    project.volume("done")
    project.knobs(create_s=12)
    finished = run_playbook(project, play({"stowage.openstack.volume": {"volumes": ["done", "a", "b"], "size": 1}}))
    assert "0 of 2 done; a and 1 more: waiting for the volume to leave state creating" in " ".join(
        finished.output.split()
    )
